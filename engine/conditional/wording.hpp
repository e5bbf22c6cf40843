#pragma once

#include <array>
#include <span>
#include <string>

#include <primejump/conditional/conditional.hpp>

#include "io/names.hpp"

// What the text, the JSON and the DOT have in common.

namespace primejump {

template <>
inline constexpr auto names_of<Stratum::Status> =
    std::array{"searched", "too_small", "out_of_time"};
template <>
inline constexpr auto names_of<ConditioningSet::Origin> = std::array{"given", "tree", "follow_up"};

/// Its interactions, and the variables that are constant in it.
[[nodiscard]] std::string describe_structure(const Stratum& stratum,
                                             std::span<const std::string> names);
/// Marked as an upper bound if the models were not all weighed.
[[nodiscard]] std::string describe_probability(double probability, bool is_weighed_fully);

}  // namespace primejump
