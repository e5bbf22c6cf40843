#pragma once

#include <stop_token>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// Interactions that their own margin supports although it does not support all their sub-terms,
/// the strongest first. A parity is one: single edits would have to pass through poor models to
/// reach it. It looks at all sets of three variables, then four and so on up to six, as long as a
/// fixed budget covers them all.
[[nodiscard]] std::vector<VariableSet> find_hidden_terms(const Target& target,
                                                         const std::stop_token& stop = {});

}  // namespace primejump
