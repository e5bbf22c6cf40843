#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "evidence/prior_counts.hpp"
#include "evidence/residual.hpp"

// A link measures how the residuals of two generating classes differ on a prior table. Its cost
// and error depend on the terms in which they differ, and hardly on their dimension.

namespace primejump {

inline constexpr std::int64_t least_link_draws = 400;

/// The terms of two or more variables, in increasing order.
[[nodiscard]] std::vector<VariableSet> interactions_of(std::span<const VariableSet> generators);

/// How many terms are in only one of two such lists. Nothing if one of those has too many
/// parameters for a link, a prior that may be far from zero, or a variable of a structural zero.
[[nodiscard]] std::optional<int> link_length(std::span<const VariableSet> first,
                                             std::span<const VariableSet> second,
                                             const PriorCounts& prior);

/// The residual of `target` minus that of `base`, on one table and with the same variables of its
/// structural zeros, from `draws` sweeps for each term in which they differ. Nothing after a stop
/// request.
[[nodiscard]] std::optional<Residual> estimate_link(const Integrand& target, const Integrand& base,
                                                    std::int64_t draws, Random& random,
                                                    const std::stop_token& stop = {});

}  // namespace primejump
