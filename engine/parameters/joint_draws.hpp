#pragma once

#include <span>
#include <stop_token>

#include <primejump/population/hidden_cases.hpp>

#include "parameters/baselines.hpp"
#include "parameters/draws.hpp"

namespace primejump {

/// The parameters that give the cell probabilities of some of the joint sampler's draws, each named
/// by its position. Those are first conditioned on the cells that are possible in the baselines'
/// table.
[[nodiscard]] ParameterDraws parameters_of_cells(std::span<const HiddenDraw> draws,
                                                 std::span<const int> positions, const Table& table,
                                                 const Baselines& baselines);

}  // namespace primejump
