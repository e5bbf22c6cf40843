#pragma once

#include <span>
#include <vector>

#include <primejump/samplers/random.hpp>
#include <primejump/simulation/simulate.hpp>

namespace primejump {

/// An effect for each term of two or more variables, which must each have two or more levels.
/// See SimulationOptions::effect for their size.
[[nodiscard]] std::vector<Effect> random_interactions(const Model& model,
                                                      std::span<const int> levels, double size,
                                                      Random& random);

}  // namespace primejump
