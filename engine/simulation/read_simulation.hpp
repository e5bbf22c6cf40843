#pragma once

#include <span>
#include <string>

#include <primejump/simulation/simulate.hpp>

#include "io/field.hpp"

namespace primejump {

/// Simulates from a map with the keys of simulation_keys(). `overrides` apply to the table under
/// `like`. Throws InputError, with the place of the setting at fault.
[[nodiscard]] Simulation simulate_from(const Field& settings,
                                       std::span<const std::string> overrides = {});

}  // namespace primejump
