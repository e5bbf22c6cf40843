#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>

#include <primejump/search/search.hpp>

#include "search/agreement.hpp"
#include "search/posterior.hpp"
#include "search/uncertainty.hpp"

namespace primejump {

/// A posterior with all that has been worked out about it.
struct Findings {
  /// What was sampled or enumerated.
  Target target;
  Posterior posterior;
  /// The corrections that the target has built in, if any.
  const Verifier* folded = nullptr;
  /// Unset after an enumeration.
  std::optional<Agreement> agreement{};
  /// Whether an enumeration reached its end.
  bool is_exhaustive = false;
  /// The models to list.
  std::vector<int> leaders{};
  Uncertainty chain_uncertainty{};
  Uncertainty uncertainty{};
  /// By chain, where some cases are hidden.
  std::vector<LatentTrace> latent_traces{};

  /// The corrected log evidence of any model minus the target's, less the mean of that.
  [[nodiscard]] double log_weight_of(const Model& model, const Verifier& verifier) const {
    return verifier.correction(model) - (folded != nullptr ? folded->correction(model) : 0) -
           posterior.log_mean_weight();
  }
};

struct InclusionOptions {
  std::uint64_t seed = 1;
  /// The work that may go into Bayes factors beyond the chains' reach, in the units of Score::cost.
  double budget = 0;
  std::stop_token stop{};
};

/// Sets the result's edges, terms and median model.
void report_inclusion(Result& result, const Findings& findings, const Verifier& verifier,
                      const InclusionOptions& options);

/// Sets the result's models and draws. `fast` is the uncorrected score.
void report_models(Result& result, const Findings& findings, const Verifier& verifier,
                   const CachedScore& fast, std::uint64_t seed, const std::stop_token& stop);

/// Sets the result's draws of the table's hidden cases.
void report_hidden_cases(Result& result, const Findings& findings, const Verifier& verifier,
                         const Table& table);

/// Sets whether the result has converged, its verdict and its warnings, from all the rest.
void report_verdict(Result& result, const Findings& findings, const Score& score,
                    const SearchOptions& options);

}  // namespace primejump
