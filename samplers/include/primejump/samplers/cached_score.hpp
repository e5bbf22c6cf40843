#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include <primejump/samplers/score.hpp>

namespace primejump {

/// A score behind a bounded cache of components that all threads share without locks. Scores are
/// pure, so what the cache holds changes the speed and never a result.
class CachedScore {
 public:
  /// The score must outlive this.
  explicit CachedScore(const Score& score);

  [[nodiscard]] double log_evidence(const Component& component) const;
  /// Only components that the cache lacks are scored.
  [[nodiscard]] double log_evidence(const Model& model) const;
  /// Roughly the microseconds that a model like this takes when it is new.
  [[nodiscard]] double cost(const Model& model) const;

 private:
  // `check` is the key xor the value, so an entry torn between two writers matches no key.
  struct Entry {
    std::atomic<std::uint64_t> check;
    std::atomic<std::uint64_t> value;
  };

  const Score* score_;
  mutable std::vector<Entry> entries_;
};

}  // namespace primejump
