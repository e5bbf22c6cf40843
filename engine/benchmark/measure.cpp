#include "benchmark/measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace primejump {
namespace {

// Covers a best value that was copied from a summary, which gives four decimals.
constexpr double rounding = 1e-4;

std::optional<double> ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

Recovery recover(std::span<const Inclusion> edges, const Graph& truth) {
  Recovery recovery;
  for (const Inclusion& edge : edges) {
    if (edge.probability > 0.5) {
      ++(truth.is_complete(edge.variables) ? recovery.true_edges : recovery.false_edges);
    }
  }
  recovery.missed_edges = truth.edge_count() - recovery.true_edges;
  return recovery;
}

// For a search without improvements: an enumeration, which knows its best model at the end, or
// chains that never bettered their start.
Improvement only_improvement(const Result& result) {
  constexpr double lowest = -std::numeric_limits<double>::infinity();
  Improvement best{
      .seconds = result.sampler == Sampler::enumerate ? result.timing.search_seconds : 0,
      .log_evidence = lowest,
      .log_posterior = lowest};
  for (const RankedModel& ranked : result.models) {
    best.log_evidence = std::max(best.log_evidence, ranked.evidence.fast_log_evidence);
  }
  for (const auto& chain : result.draws) {
    for (const Draw& draw : chain) {
      best.log_posterior = std::max(best.log_posterior, draw.log_posterior);
    }
  }
  return best;
}

}  // namespace

std::optional<double> Recovery::precision() const {
  return ratio(true_edges, true_edges + false_edges);
}

std::optional<double> Recovery::recall() const {
  return ratio(true_edges, true_edges + missed_edges);
}

std::optional<double> Recovery::f1() const {
  return ratio(2 * true_edges, (2 * true_edges) + false_edges + missed_edges);
}

std::optional<double> Measurement::ess_per_second() const {
  return diagnostics.min_ess ? ratio(*diagnostics.min_ess, cpu_seconds) : std::nullopt;
}

Measurement measure(const Result& result, const Reference& reference,
                    const std::optional<Graph>& truth) {
  Measurement measurement{.seconds = result.timing.seconds,
                          .converged = result.converged,
                          .stop_reason = result.stop_reason,
                          .diagnostics = result.diagnostics,
                          .improvements = result.timing.improvements};
  if (measurement.improvements.empty()) {
    measurement.improvements = {only_improvement(result)};
  }
  double total = 0;
  for (std::size_t edge = 0; edge < reference.edges.size(); ++edge) {
    const double error = std::abs(result.edges.at(edge).probability - reference.edges[edge]);
    measurement.max_error = std::max(measurement.max_error.value_or(0), error);
    total += error;
  }
  measurement.mean_error = ratio(total, static_cast<double>(reference.edges.size()));
  if (truth) {
    measurement.recovery = recover(result.edges, *truth);
  }
  return measurement;
}

std::optional<double> seconds_to_reach(std::span<const Improvement> improvements,
                                       double Improvement::*score, double best) {
  const auto found = std::ranges::find_if(
      improvements, [&](const Improvement& one) { return one.*score >= best - rounding; });
  return found == improvements.end() ? std::nullopt : std::optional(found->seconds);
}

}  // namespace primejump
