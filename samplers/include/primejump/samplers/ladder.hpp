#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace primejump {

/// What happened at one temperature.
struct RungCounts {
  std::int64_t proposals = 0;
  std::int64_t accepted = 0;
  /// Proposals that the Focus did not follow up.
  std::int64_t passed_over = 0;
  /// Proposals that left the space, and ones that were too large to score.
  std::int64_t outside = 0;
  std::int64_t oversized = 0;
  /// Swaps with the next hotter rung.
  std::int64_t swaps_proposed = 0;
  std::int64_t swaps_accepted = 0;

  RungCounts& operator+=(const RungCounts& other);
  [[nodiscard]] double acceptance_rate() const;
  [[nodiscard]] double oversized_share() const;
  [[nodiscard]] double swap_rate() const;
};

/// Temperatures from 1 up. A rung at temperature T targets prior * evidence^(1/T).
using Ladder = std::vector<double>;

[[nodiscard]] Ladder initial_ladder();

struct LadderNeeds {
  /// The typical numbers of edits and of optional terms of the hottest model.
  double edits = 0;
  double terms = 0;
  double least_top = 1;
  double most_top = 1e4;
  double affordable_rungs = 1e9;
  /// Whether the Focus also passes over edits that would be accepted.
  bool spares_lively_terms = false;
};

/// The next ladder of a warm-up, from the counts that this one gave. It ends just hot enough for
/// a model to be rebuilt within a few sweeps, and its rungs swap equally often.
[[nodiscard]] Ladder tune_ladder(const Ladder& ladder, std::span<const RungCounts> counts,
                                 const LadderNeeds& needs);

}  // namespace primejump
