#pragma once

#include <span>

namespace primejump {

struct BridgeEstimate {
  double log_constant = 0;
  double variance = 0;
};

/// Meng and Wong's optimal bridge estimate of a density's constant, from its log ratio to a
/// normalised proposal at the states of a Markov chain and at independent draws from the proposal.
[[nodiscard]] BridgeEstimate bridge_estimate(std::span<const double> at_states,
                                             std::span<const double> at_draws);

}  // namespace primejump
