#include <primejump/search/search.hpp>

#include <algorithm>

#include "population/estimate.hpp"
#include "search/settings.hpp"
#include "search/strategies.hpp"

namespace primejump {
namespace {

Result run(const Problem& problem, const SearchOptions& options, Supervisor& supervisor) {
  Plan plan = make_plan(problem, options);
  Assessor assessor(problem, options, plan, supervisor);
  Result result;
  result.sampler = plan.sampler;
  const Outcome outcome = plan.models ? run_enumeration(std::move(*plan.models), plan.start,
                                                        options, assessor, supervisor)
                                      : run_sampler(plan.start, options, assessor, supervisor);
  const Findings& findings = outcome.findings;

  result.variable_names = problem.score->variable_names();
  result.space = problem.space;
  result.diagnostics = outcome.diagnostics;
  result.diagnostics.work = outcome.cost;
  if (findings.agreement) {
    result.diagnostics.max_rhat = findings.agreement->max_rhat;
    result.diagnostics.min_ess = findings.agreement->min_ess;
  }
  result.diagnostics.max_se = findings.uncertainty.largest_of_terms();
  result.diagnostics.max_chain_se = findings.chain_uncertainty.largest_of_terms();
  result.diagnostics.models_weighed =
      std::ranges::count(findings.posterior.candidates(), true, &Candidate::is_weighed);
  result.diagnostics.integrals_verified = assessor.verifier().verified_count();
  report_models(result, findings, assessor.verifier(), assessor.fast_score(), options.seed,
                supervisor.stop(Supervisor::Phase::report));
  if (plan.sampler == Sampler::joint && assessor.incomplete_table() == nullptr) {
    assessor.fill_in_evidence(result.models);
  }
  report_inclusion(result, findings, assessor.verifier(),
                   {.seed = options.seed,
                    .budget = 1e5 + (0.02 * outcome.cost),
                    .stop = supervisor.stop(Supervisor::Phase::report)});
  result.stop_reason = supervisor.interrupted() ? StopReason::interrupted : outcome.stop_reason;
  report_verdict(result, findings, *problem.score, options);
  if (const Table* table = assessor.incomplete_table()) {
    report_hidden_cases(result, findings, assessor.verifier(), *table);
    estimate_population(result, *table, problem, options.seed);
  }
  result.timing = {.seconds = supervisor.seconds_elapsed(),
                   .search_seconds = outcome.search_seconds,
                   .verification_seconds = assessor.verification_seconds(),
                   .improvements = outcome.improvements};
  return result;
}

}  // namespace

Result sample(const Problem& problem, const SearchOptions& options, const Observer& observer) {
  check_resources(options.threads, options.seconds);
  const bool has_integrals = options.verify && (problem.space != Space::decomposable ||
                                                (problem.score && !problem.score->ties().empty()));
  Supervisor supervisor(options.threads,
                        options.steps ? std::nullopt : std::optional(options.seconds),
                        has_integrals ? 0.8 : 0.9, observer);
  Result result;
  supervisor.run([&] { result = run(problem, options, supervisor); });
  return result;
}

}  // namespace primejump
