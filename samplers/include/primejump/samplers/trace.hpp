#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// Evenly spaced states of a chain, in bounded memory: when full, it drops every other draw and
/// records half as often.
class Trace {
 public:
  /// A stride at which nothing is kept.
  static constexpr std::int64_t never = 0;

  /// The capacity is rounded up to an even number. The first stride must be a power of two.
  explicit Trace(std::size_t capacity = 2, std::int64_t stride = 1)
      : capacity_(capacity + (capacity % 2)), stride_(stride) {}

  /// Counts one more state, and keeps it if its turn has come.
  void offer(const Walker& walker, const Rating& rating) {
    if ((offered_++ & (stride_ - 1)) == 0 && stride_ != never) {
      record(walker, rating);
    }
  }
  /// Before the second offer: spaces the draws so that this many more offers about fill it.
  void expect(std::int64_t offers);
  /// Keeps the draws among the first `offered` states, at a multiple of the present stride.
  void shorten(std::int64_t offered, std::int64_t stride);

  [[nodiscard]] std::int64_t offered() const { return offered_; }
  [[nodiscard]] std::int64_t stride() const { return stride_; }
  /// Indices into models().
  [[nodiscard]] const std::vector<int>& draws() const { return draws_; }
  /// Each model that was drawn, once.
  [[nodiscard]] const std::vector<ScoredModel>& models() const { return models_; }

 private:
  void record(const Walker& walker, const Rating& rating);
  void keep(std::size_t step, std::size_t count);

  std::size_t capacity_;
  std::int64_t offered_ = 0;
  std::int64_t stride_;
  std::vector<int> draws_;
  std::vector<ScoredModel> models_;
  std::vector<std::uint64_t> keys_;
  std::unordered_map<std::uint64_t, int> index_by_key_;
};

/// Gives traces the same number of draws at the same spacing, by thinning or
/// cutting the longer ones.
void align(std::vector<Trace>& traces);

}  // namespace primejump
