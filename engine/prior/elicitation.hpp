#pragma once

#include <optional>
#include <vector>

#include "prior/belief.hpp"
#include "prior/sources.hpp"

namespace primejump {

inline constexpr double most_elicited_alpha = 5e8;

/// A prior that meets the beliefs, or else the closest that was found. Without an alpha it chooses
/// one, and makes no effort to go below `light_enough`. Throws SettingError.
[[nodiscard]] Elicited elicit(std::vector<Belief> beliefs, const Table& data,
                              std::optional<double> alpha,
                              double light_enough = most_elicited_alpha);

/// The largest difference between a statement's probability and the prior's.
[[nodiscard]] double worst_miss(const Elicited& elicited);

}  // namespace primejump
