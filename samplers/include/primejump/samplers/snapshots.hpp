#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <primejump/graphs/model.hpp>

namespace primejump {

/// Evenly spaced items in bounded memory: when full, it drops every other one and keeps half as
/// many from then on.
template <class Item>
class Thinned {
 public:
  /// Without capacity nothing is kept.
  explicit Thinned(std::size_t capacity = 0) : capacity_(capacity + (capacity % 2)) {}

  /// Counts one more item, and makes it if its turn has come.
  template <class Make>
  void offer(const Make& make) {
    if (capacity_ == 0 || offered_++ % stride_ != 0) {
      return;
    }
    if (kept_.size() == capacity_) {
      for (std::size_t index = 1; index < capacity_ / 2; ++index) {
        kept_[index] = std::move(kept_[2 * index]);
      }
      kept_.resize(capacity_ / 2);
      stride_ *= 2;
    }
    kept_.push_back(make());
  }

  [[nodiscard]] const std::vector<Item>& kept() const { return kept_; }

 private:
  std::size_t capacity_;
  std::int64_t offered_ = 0;
  std::int64_t stride_ = 1;
  std::vector<Item> kept_;
};

/// A model with the latent values that a chain held beside it.
struct Snapshot {
  Model model;
  std::vector<double> values;
};

/// What a chain keeps of its latent values. Copies share the snapshots.
struct LatentTrace {
  Thinned<std::shared_ptr<const Snapshot>> snapshots{};
  /// One number that sums up the values, by which their mixing is judged.
  Thinned<double> monitored{};
};

}  // namespace primejump
