#pragma once

#include <span>

#include <primejump/samplers/random.hpp>
#include <primejump/simulation/simulate.hpp>

namespace primejump {

/// A model with exactly the number of edges that the options ask for, all among the `joinable`
/// variables, and if possible with a small junction tree. Throws SettingError.
[[nodiscard]] Model random_model(const RandomModelOptions& options, std::span<const int> levels,
                                 const VariableSet& joinable, Random& random);

}  // namespace primejump
