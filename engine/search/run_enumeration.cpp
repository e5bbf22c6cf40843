#include <algorithm>
#include <atomic>
#include <cstddef>

#include <tbb/parallel_for.h>

#include "search/strategies.hpp"

namespace primejump {

Outcome run_enumeration(std::vector<Model> models, const Model& scorable,
                        const SearchOptions& options, Assessor& assessor, Supervisor& supervisor) {
  const Target& target = assessor.fast_target();
  const std::stop_token stop = supervisor.stop(Supervisor::Phase::search);
  const double start = supervisor.seconds_elapsed();
  std::vector<ScoredModel> scored(models.size(), {.model = {}, .log_evidence = log_zero});
  std::atomic<std::int64_t> done = 0;
  tbb::parallel_for(std::size_t{0}, models.size(), [&](std::size_t index) {
    if (stop.stop_requested()) {
      return;
    }
    scored[index] = score_model(target, std::move(models[index]));
    if (const std::int64_t count = ++done; count % 64 == 0) {
      const double left =
          static_cast<double>(std::ssize(models) - count) / static_cast<double>(count);
      supervisor.publish({.stage = Progress::Stage::enumerating,
                          .seconds_left = left * (supervisor.seconds_elapsed() - start),
                          .steps = count});
    }
  });
  std::erase_if(scored, [](const ScoredModel& model) { return model.log_evidence == log_zero; });
  const Diagnostics diagnostics{
      .oversized_models = done - std::ssize(scored),
      .oversized_share =
          done > 0 ? 1 - (static_cast<double>(scored.size()) / static_cast<double>(done)) : 0};
  if (scored.empty()) {
    scored.push_back(score_model(target, scorable));
  }
  const double search_seconds = supervisor.seconds_elapsed() - start;

  Findings findings{.target = target,
                    .posterior = Posterior(std::move(scored)),
                    .is_exhaustive = done == std::ssize(models)};
  supervisor.publish({.stage = Progress::Stage::verifying, .seconds_left = 1, .steps = done});
  assessor.assess(findings);
  assessor.verify(findings, options.tolerance);
  StopReason reason = StopReason::seconds;
  if (findings.is_exhaustive && findings.uncertainty.largest_of_terms() <= options.tolerance) {
    reason = StopReason::enumerated;
  } else if (findings.is_exhaustive &&
             !supervisor.stop(Supervisor::Phase::verification).stop_requested()) {
    reason = StopReason::verification_budget;
  }
  return {.findings = std::move(findings),
          .stop_reason = reason,
          .diagnostics = diagnostics,
          .search_seconds = search_seconds};
}

}  // namespace primejump
