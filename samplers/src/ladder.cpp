#include <primejump/samplers/ladder.hpp>

#include <algorithm>
#include <cmath>

namespace primejump {
namespace {

// Accepted edits per sweep and term that the hottest rung must reach.
constexpr double wanted_turnover = 0.4;
// Rejecting about every other swap gives the most round trips (Syed et al., 2022).
constexpr double wanted_rejection = 0.55;
constexpr double coolest_top = 2;
constexpr int most_rungs = 24;

double share(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

double next_top(double top, const RungCounts& counts, const LadderNeeds& needs) {
  // The two extra terms keep an almost empty model from passing as mobile. A space with few
  // edits is mobile once it accepts a good share of them.
  const std::int64_t inside = counts.proposals - counts.outside;
  double acceptance = share(counts.accepted, inside);
  if (needs.spares_lively_terms) {
    // No heat would make up for those edits. They lie between hopeless and as good as the rest.
    acceptance = std::sqrt(acceptance * share(counts.accepted, inside - counts.passed_over));
  }
  const double mobility =
      acceptance * std::max(needs.edits / (needs.terms + 2), 1.5) / wanted_turnover;
  const double factor = mobility < 0.5 ? 2 : std::clamp(1 / std::sqrt(mobility), 0.75, 2.0);
  return std::max(top * factor, coolest_top);
}

}  // namespace

RungCounts& RungCounts::operator+=(const RungCounts& other) {
  proposals += other.proposals;
  accepted += other.accepted;
  passed_over += other.passed_over;
  outside += other.outside;
  oversized += other.oversized;
  swaps_proposed += other.swaps_proposed;
  swaps_accepted += other.swaps_accepted;
  return *this;
}

double RungCounts::acceptance_rate() const { return share(accepted, proposals - passed_over); }

double RungCounts::oversized_share() const {
  return share(oversized, proposals - passed_over - outside);
}

double RungCounts::swap_rate() const { return share(swaps_accepted, swaps_proposed); }

Ladder initial_ladder() { return {1, coolest_top}; }

Ladder tune_ladder(const Ladder& ladder, std::span<const RungCounts> counts,
                   const LadderNeeds& needs) {
  if (ladder.size() < 2) {
    return ladder;
  }
  // The cumulative rejection rate is piecewise linear in log temperature, and goes on beyond the
  // last rung at its last slope.
  std::vector<double> barrier{0};
  for (std::size_t rung = 0; rung + 1 < ladder.size(); ++rung) {
    barrier.push_back(barrier.back() + std::max(1 - counts[rung].swap_rate(), 0.01));
  }
  std::vector<double> heat(ladder.size());
  std::ranges::transform(ladder, heat.begin(), [](double value) { return std::log(value); });
  const auto interpolate = [](const std::vector<double>& from, const std::vector<double>& to,
                              double value) {
    const auto upper = std::upper_bound(from.begin() + 1, from.end() - 1, value) - from.begin();
    return std::lerp(to[upper - 1], to[upper],
                     (value - from[upper - 1]) / (from[upper] - from[upper - 1]));
  };

  double top = std::max(next_top(ladder.back(), counts.back(), needs),
                        std::min(needs.least_top, 2 * ladder.back()));
  top = std::min(top, needs.most_top);
  // Rungs that are too far apart to swap would only waste time.
  const int rungs = static_cast<int>(std::clamp<double>(needs.affordable_rungs, 2, most_rungs));
  const double most_barrier = wanted_rejection * (rungs - 1);
  if (interpolate(heat, barrier, std::log(top)) > most_barrier) {
    top = std::exp(interpolate(barrier, heat, most_barrier));
  }
  const double total = interpolate(heat, barrier, std::log(top));
  const int gaps = std::clamp(static_cast<int>(std::ceil(total / wanted_rejection)), 1, rungs - 1);
  Ladder tuned{1};
  for (int rung = 1; rung < gaps; ++rung) {
    tuned.push_back(std::exp(interpolate(barrier, heat, total * rung / gaps)));
  }
  tuned.push_back(top);
  return tuned;
}

}  // namespace primejump
