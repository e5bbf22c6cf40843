#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <unordered_map>

#include <tbb/parallel_for.h>

#include <primejump/samplers/random.hpp>
#include <primejump/table/gaps.hpp>

#include "search/findings.hpp"
#include "search/verification.hpp"

namespace primejump {
namespace {

constexpr int independent_draws = 1000;

std::vector<Draw> draw_independently(const Posterior& posterior, std::uint64_t seed) {
  const auto& candidates = posterior.candidates();
  std::vector<double> cumulative(candidates.size());
  std::transform_inclusive_scan(candidates.begin(), candidates.end(), cumulative.begin(),
                                std::plus(),
                                [](const Candidate& candidate) { return candidate.probability; });
  Random random(seed, Purpose::resampling, 0);
  std::vector<Draw> draws;
  for (int draw = 0; draw < independent_draws; ++draw) {
    const auto chosen = std::ranges::lower_bound(cumulative, random.uniform() * cumulative.back());
    const Candidate& candidate = candidates[chosen - cumulative.begin()];
    draws.push_back({.model = candidate.scored.model, .log_posterior = candidate.log_score()});
  }
  return draws;
}

}  // namespace

void report_models(Result& result, const Findings& findings, const Verifier& verifier,
                   const CachedScore& fast, std::uint64_t seed, const std::stop_token& stop) {
  const Posterior& posterior = findings.posterior;
  const std::vector<double> probabilities = leader_probabilities(posterior, findings.leaders);
  result.models.resize(probabilities.size());
  tbb::parallel_for(std::size_t{0}, probabilities.size(), [&](std::size_t rank) {
    const Candidate& candidate = posterior.candidates()[findings.leaders[rank]];
    // A chain's sums of differences and warm fits carry rounding that a fresh score doesn't.
    double fast_log_evidence = std::numeric_limits<double>::quiet_NaN();
    if (posterior.has_scores()) {
      fast_log_evidence = rank > 0 && stop.stop_requested()
                              ? candidate.fast_log_evidence
                              : fast.log_evidence(candidate.scored.model);
    }
    result.models[rank] = {
        .model = candidate.scored.model,
        .probability = probabilities[rank],
        .probability_se = findings.uncertainty.leaders[rank],
        .evidence = verifier.evidence(candidate.parts.value_or(Parts()), fast_log_evidence)};
  });
  result.unlisted_probability =
      std::max(1 - std::reduce(probabilities.begin(), probabilities.end()), 0.0);
  result.unverified_probability = unverified_probability(posterior, verifier);

  if (posterior.draws().empty()) {
    result.draws.push_back(draw_independently(posterior, seed));
  }
  for (const std::vector<int>& chain : thinned_draws(posterior)) {
    std::vector<Draw>& draws = result.draws.emplace_back();
    for (const int index : chain) {
      const Candidate& candidate = posterior.candidates()[index];
      draws.push_back({.model = candidate.scored.model,
                       .log_posterior = candidate.scored.log_posterior(),
                       .log_weight = candidate.log_weight - posterior.log_mean_weight()});
      result.reweighted = result.reweighted || candidate.log_weight != 0;
    }
  }
}

void report_hidden_cases(Result& result, const Findings& findings, const Verifier& verifier,
                         const Table& table) {
  const Gaps gaps = count_gaps(table);
  HiddenCases& hidden = result.hidden.emplace(HiddenCases{
      .missing_values = gaps.missing_values, .incomplete_cases = gaps.incomplete_cases});
  std::unordered_map<Model, double> weights;
  for (int chain = 0; chain < std::ssize(findings.latent_traces); ++chain) {
    for (const auto& snapshot : findings.latent_traces[chain].snapshots.kept()) {
      const auto [entry, is_new] = weights.try_emplace(snapshot->model);
      if (is_new) {
        constexpr double farthest = 300;
        entry->second = std::exp(
            std::clamp(findings.log_weight_of(snapshot->model, verifier), -farthest, farthest));
      }
      hidden.draws.push_back({.snapshot = snapshot, .chain = chain, .weight = entry->second});
    }
  }
}

}  // namespace primejump
