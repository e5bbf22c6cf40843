#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include <primejump/samplers/score.hpp>

namespace primejump {

/// A score behind a bounded cache of components that all threads share without locks. Scores are
/// pure, so what the cache holds changes the speed and never a result.
class CachedScore {
 public:
  /// The score must outlive this.
  explicit CachedScore(const Score& score, std::size_t most_bytes = std::size_t{1} << 24U);

  [[nodiscard]] const Score& score() const { return *score_; }
  [[nodiscard]] bool is_nodewise() const { return nodewise_ != nullptr; }

  [[nodiscard]] double log_evidence(const Component& component) const;
  /// Only components that the cache lacks are scored.
  [[nodiscard]] double log_evidence(const Model& model) const;
  /// Of the saturated component on these variables, in any order. A hit allocates nothing.
  [[nodiscard]] double log_saturated(std::span<const int> variables) const;
  /// The same for a nodewise score.
  [[nodiscard]] double log_conditional(int variable, std::span<const int> neighbours) const;
  /// Roughly the microseconds that a model like this takes when it is new.
  [[nodiscard]] double cost(const Model& model) const;

 private:
  // `check` is the key xor the value, so an entry torn between two writers matches no key.
  struct Entry {
    std::uint64_t check;
    std::uint64_t value;
  };
  struct Free {
    void operator()(Entry* entries) const { std::free(entries); }
  };

  template <class Variables>
  [[nodiscard]] std::uint64_t sum_of_keys(const Variables& variables) const;
  template <class Compute>
  [[nodiscard]] double recall(std::uint64_t sum, Compute compute) const;

  const Score* score_;
  const NodewiseScore* nodewise_;
  std::vector<std::uint64_t> variable_keys_;
  std::size_t entry_count_;
  // From calloc, whose pages cost nothing until they are used.
  std::unique_ptr<Entry, Free> entries_;
};

}  // namespace primejump
