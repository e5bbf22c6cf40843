#pragma once

#include <optional>

#include <primejump/graphs/cover.hpp>

#include "loglinear/design.hpp"
#include "loglinear/saturated.hpp"

// A class that is nearly decomposable is fitted from the other side: the margins of a chordal cover
// move along the few directions that the class leaves free, until their entropy is greatest. The
// cost then goes by the parameters that the class lacks, and not by those that it has.

namespace primejump {

/// How many parameters the cover has beyond the design's.
[[nodiscard]] double free_direction_count(const Design& design, const JunctionTree& cover);

/// Roughly the microseconds that log_laplace_by_cover takes.
[[nodiscard]] double cover_fit_cost(const Design& design, const JunctionTree& cover);

/// Fit::log_laplace, or nothing where cells are impossible, or are fitted so near zero that
/// rounding swamps them.
[[nodiscard]] std::optional<double> log_laplace_by_cover(const Design& design,
                                                         const JunctionTree& cover,
                                                         SaturatedCache& cache);

}  // namespace primejump
