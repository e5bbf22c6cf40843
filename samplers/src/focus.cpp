#include <primejump/samplers/focus.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace primejump {
namespace {

// A term whose edits are accepted this often gets every one followed up.
constexpr double lively = 0.05;
// The share of a term that was never accepted halves after this many proposals.
constexpr double patience = 4;

}  // namespace

void EditTally::absorb(EditTally& other) {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slot added = std::exchange(other.slots_[index], {});
    slots_[index].proposals += added.proposals;
    slots_[index].accepted += added.accepted;
  }
}

void EditTally::fade() {
  for (Slot& slot : slots_) {
    slot = {.proposals = slot.proposals / 2, .accepted = slot.accepted / 2};
  }
}

Focus::Focus(const EditTally& tally) {
  if (tally.slots().empty()) {
    return;
  }
  limits_.clear();
  for (const EditTally::Slot& slot : tally.slots()) {
    const double share = std::max(std::sqrt(slot.accepted / (lively * (slot.proposals + 1))),
                                  patience / (slot.proposals + patience));
    limits_.push_back(static_cast<std::uint8_t>(std::clamp(256 * share, 1.0, 255.0)));
  }
}

}  // namespace primejump
