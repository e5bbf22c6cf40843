#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <primejump/samplers/score.hpp>

// Scores made from a function, which must keep the contract of Score::log_evidence. Both throw
// SettingError without a function, or for a name that is empty or repeated.

namespace primejump {

/// From the log evidence of any component. Separators come as saturated components.
[[nodiscard]] std::shared_ptr<const Score> component_score(
    std::vector<std::string> variable_names, std::function<double(const Component&)> log_evidence);

/// From the log evidence of the saturated model on a set of variables, which is enough for
/// decomposable models. It throws SettingError when it meets any other.
[[nodiscard]] std::shared_ptr<const Score> clique_score(
    std::vector<std::string> variable_names,
    std::function<double(const VariableSet&)> log_evidence);

}  // namespace primejump
