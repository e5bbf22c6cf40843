#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/core.h>

#include "evidence/conjugate.hpp"
#include "joint/joint_model.hpp"
#include "search/findings.hpp"

namespace primejump {
namespace {

constexpr double much_unverified = 0.2;
constexpr double degenerate_efficiency = 0.05;
constexpr double binding_share = 0.005;

std::string describe_disagreement(const Agreement& agreement) {
  if (!agreement.has_enough_draws) {
    return "the chains are too short to judge";
  }
  if (!std::isfinite(agreement.max_rhat.value_or(1))) {
    return "the chains are stuck in different models";
  }
  return fmt::format("the chains {} (R-hat {:.3f}, effective sample size {:.0f})",
                     agreement.is_fair() ? "have not mixed enough" : "disagree",
                     agreement.max_rhat.value_or(1), agreement.min_ess.value_or(0));
}

std::string remedy(StopReason reason) {
  switch (reason) {
    case StopReason::interrupted:
      return "The run was interrupted.";
    case StopReason::steps:
      return "Raise search.steps.";
    case StopReason::verification_budget:
      return "The integrals limit it: raise search.seconds or search.tolerance.";
    default:
      return "Raise search.seconds.";
  }
}

std::string describe_convergence(const Result& result, const Findings& findings, bool is_complete) {
  const double error = result.diagnostics.max_se;
  if (result.converged) {
    std::string search =
        fmt::format("all {} models were scored", result.diagnostics.models_weighed);
    if (findings.agreement) {
      search = result.diagnostics.chains > 1 ? "the chains agree" : "the chain's two halves agree";
    }
    return error > 0 ? fmt::format(
                           "Converged: {}, and no inclusion probability has a standard error "
                           "above {:.2g}.",
                           search, error)
                     : fmt::format("Converged: {}.", search);
  }
  if (is_complete && result.stop_reason == StopReason::interrupted) {
    return fmt::format(
        "Interrupted: so far no inclusion probability has a standard error above {:.2g}.", error);
  }
  std::string fault = fmt::format("an inclusion probability has a standard error of {:.2g}", error);
  if (!is_complete) {
    fault = findings.agreement
                ? describe_disagreement(*findings.agreement)
                : "only some of the models were scored, so the probabilities mean little";
  }
  return fmt::format("Not converged: {}. {}", fault, remedy(result.stop_reason));
}

}  // namespace

void report_verdict(Result& result, const Findings& findings, const Score& score,
                    const SearchOptions& options) {
  const bool is_complete =
      findings.agreement ? findings.agreement->is_good() : findings.is_exhaustive;
  const bool weights_hold =
      !findings.agreement || findings.posterior.efficiency() > degenerate_efficiency;
  result.converged = is_complete && result.stop_reason != StopReason::interrupted &&
                     result.diagnostics.max_se <= options.tolerance;
  result.verdict = describe_convergence(result, findings, is_complete);
  if (result.unverified_probability > (options.verify ? much_unverified : 0.01)) {
    result.verdict += fmt::format(
        " The evidence is approximate: {:.0f}% of the probability is on fast-grade models, {}.",
        100 * result.unverified_probability,
        options.verify ? "whose corrections are predicted and not verified"
                       : "and that grade favours dense ones");
  } else if (options.verify && result.converged &&
             result.models.front().evidence.grade == Grade::fast) {
    result.verdict +=
        " The best model's evidence is only fast-grade, but most of the Bayes factors against it "
        "are verified.";
  }
  if (findings.target.score->is_nodewise()) {
    result.verdict +=
        " These are pseudo-likelihood probabilities, which differ from the posterior under the "
        "conjugate prior.";
  }
  if (!weights_hold) {
    result.warnings.emplace_back(
        "The corrections to the fast grade are so uneven that few draws carry the answer, and the "
        "standard errors may be too small. Run for longer.");
  }
  if (result.diagnostics.oversized_models > 0) {
    result.warnings.push_back(fmt::format(
        "{} {} ({:.3g}% of all) were too large to score, and count as outside the space. {}",
        result.diagnostics.oversized_models, findings.agreement ? "proposed models" : "models",
        100 * result.diagnostics.oversized_share,
        findings.target.latent != nullptr ? JointModel::describe_size_limit()
                                          : describe_size_limit(score)));
  }
  if (result.diagnostics.oversized_share > binding_share) {
    result.verdict +=
        " The limit on a model's size binds, so the data may support larger models than these.";
  }
  if (const auto order = findings.posterior.terms().order_limit()) {
    result.warnings.push_back(
        fmt::format("Interactions of more than {} variables are too many to report, and the median "
                    "model leaves "
                    "them out.",
                    *order));
  }
}

}  // namespace primejump
