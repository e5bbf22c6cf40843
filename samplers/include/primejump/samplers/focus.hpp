#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <primejump/samplers/trace.hpp>

namespace primejump {

/// How each term's edits have fared. Terms share a slot when their hashes do.
class EditTally {
 public:
  struct Slot {
    float proposals = 0;
    float accepted = 0;
  };

  /// Without slots it notes nothing. Otherwise their number is a power of two.
  explicit EditTally(std::size_t slots = 0) : slots_(slots) {}

  void note(std::uint64_t edit_key, bool accepted) {
    if (!slots_.empty()) {
      Slot& slot = slots_[edit_key & (slots_.size() - 1)];
      slot.proposals += 1;
      slot.accepted += accepted ? 1 : 0;
    }
  }
  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
  /// Takes over another's counts.
  void absorb(EditTally& other);
  /// Lets later counts outweigh these.
  void fade();

 private:
  std::vector<Slot> slots_;
};

/// How much each term's frequency varies between batches of draws, beside the worst: 1 for a term
/// that holds the chains back. Terms that never vary are left out.
using Needs = std::map<VariableSet, double>;

[[nodiscard]] Needs measure_needs(std::span<const Trace> traces);

/// Informed proposals: the share of each term's edits that a chain follows up. An edit and its
/// reverse have the same term, so any fixed shares leave the target invariant.
class Focus {
 public:
  /// The low bits of a random word that admits() uses.
  static constexpr unsigned random_bits = 8;

  /// Follows up everything.
  Focus() = default;
  /// Spends little on terms that were often proposed and seldom accepted. With needs, it also
  /// spends little on terms that mix much better than the worst.
  explicit Focus(const EditTally& tally, const Needs& needs = {});

  [[nodiscard]] bool admits(std::uint64_t edit_key, std::uint64_t random_word) const {
    return static_cast<std::uint8_t>(random_word) <= limits_[edit_key & (limits_.size() - 1)];
  }

 private:
  std::vector<std::uint8_t> limits_{255};
};

}  // namespace primejump
