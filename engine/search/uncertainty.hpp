#pragma once

#include <span>
#include <vector>

#include "search/posterior.hpp"

namespace primejump {

/// Standard errors from one source.
struct Uncertainty {
  /// Of the inclusion probabilities, by the number of the term.
  std::vector<double> terms;
  /// Of a term that was never seen.
  double unseen = 0;
  /// Of the leaders' probabilities, in their order.
  std::vector<double> leaders;

  [[nodiscard]] double largest_of_terms() const;
};

/// Their combined mass, shared out in proportion to their scores.
[[nodiscard]] std::vector<double> leader_probabilities(const Posterior& posterior,
                                                       std::span<const int> leaders);

/// By batch means. All zero after an enumeration.
[[nodiscard]] Uncertainty chain_uncertainty(const Posterior& posterior,
                                            std::span<const int> leaders);

/// By carrying the errors of the integrals, verified or predicted, through the weights.
[[nodiscard]] Uncertainty integral_uncertainty(const Posterior& posterior,
                                               std::span<const int> leaders,
                                               const Verifier& verifier);

[[nodiscard]] Uncertainty combine(Uncertainty first, const Uncertainty& second);

}  // namespace primejump
