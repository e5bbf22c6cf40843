#include <primejump/samplers/focus.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace primejump {
namespace {

// A term whose edits are accepted this often gets every one followed up.
constexpr double lively = 0.05;
// The share of a term that was never accepted halves after this many proposals.
constexpr double patience = 4;

constexpr std::size_t batches_per_chain = 4;
// New modes show up only through terms that have yet to cause trouble.
constexpr double least_need = 0.15;
// Batch means that vary this much mark a term that needs every proposal.
constexpr double needy_spread = 0.2;

}  // namespace

Needs measure_needs(std::span<const Trace> traces) {
  constexpr std::size_t per_batch = 64;
  // The sums of the batch means and of their squares.
  std::unordered_map<VariableSet, std::pair<double, double>> sums;
  for (const Trace& trace : traces) {
    for (std::size_t batch = 0; batch < batches_per_chain; ++batch) {
      std::unordered_map<VariableSet, double> means;
      for (std::size_t draw = batch * per_batch; draw < (batch + 1) * per_batch; ++draw) {
        const int model =
            trace.draws()[draw * trace.draws().size() / (batches_per_chain * per_batch)];
        for (const VariableSet& term : terms_of(trace.models()[model].model.generators())) {
          means[term] += 1.0 / per_batch;
        }
      }
      for (const auto& [term, mean] : means) {
        sums[term].first += mean;
        sums[term].second += mean * mean;
      }
    }
  }
  const auto batches = static_cast<double>(traces.size() * batches_per_chain);
  Needs needs;
  double worst = 0;
  for (const auto& [term, sum] : sums) {
    if (const double variance = (sum.second / batches) - std::pow(sum.first / batches, 2);
        variance > 0) {
      worst = std::max(worst, needs[term] = variance);
    }
  }
  for (auto& [term, need] : needs) {
    need = std::min(need / std::min(worst, needy_spread * needy_spread), 1.0);
  }
  return needs;
}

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

Focus::Focus(const EditTally& tally, const Needs& needs) {
  const auto slots = tally.slots();
  if (slots.empty()) {
    return;
  }
  std::vector<double> slot_needs(slots.size(), needs.empty() ? 1 : least_need);
  for (const auto& [term, need] : needs) {
    double& slot_need = slot_needs[term.hash() & (slots.size() - 1)];
    slot_need = std::max(slot_need, need);
  }
  limits_.resize(slots.size());
  std::ranges::transform(
      slots, slot_needs, limits_.begin(), [](const EditTally::Slot& slot, double need) {
        const double rate = slot.accepted / (slot.proposals + 1);
        const double promise =
            std::max(std::sqrt(rate / lively), patience / (slot.proposals + patience));
        // Only accepted edits are dear, so a term that is seldom accepted keeps its share.
        const double share = std::min(promise, std::max(need, need * lively / (rate + 1e-9)));
        return static_cast<std::uint8_t>(std::clamp(256 * share, 1.0, 255.0));
      });
}

}  // namespace primejump
