#pragma once

#include <functional>
#include <stop_token>

#include "search/posterior.hpp"

namespace primejump {

struct VerificationGoal {
  /// The standard error that the integrals may add to any probability.
  double standard_error = 0;
  /// The most work to spend on that, in the units of Score::cost.
  double budget = 0;
  std::stop_token stop{};
};

/// The probability of the models that rest on a prediction, other than one which cancels in their
/// Bayes factor against the leading model because the two are linked.
[[nodiscard]] double unverified_probability(const Posterior& posterior, const Verifier& verifier);

/// Refines the integrals that move the answer most until the goal is met. With a smaller budget it
/// also verifies the leading models and nearly all the mass. `reweight` updates the posterior.
void verify(const Posterior& posterior, Verifier& verifier, const VerificationGoal& goal,
            const std::function<void()>& reweight);

/// Only verifies the evidence of the leading models, within a small budget.
void verify_leaders(const Posterior& posterior, Verifier& verifier, const std::stop_token& stop,
                    const std::function<void()>& reweight);

}  // namespace primejump
