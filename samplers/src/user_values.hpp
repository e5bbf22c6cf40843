#pragma once

#include <cmath>
#include <string_view>

#include <primejump/samplers/score.hpp>

// Checks of the numbers that users' code returns.

namespace primejump {

/// False for NaN and the infinities, and for stand-ins like DBL_MAX, whose sums overflow.
[[nodiscard]] inline bool is_usable_log(double value) {
  constexpr double largest = 1e100;
  return std::abs(value) <= largest;
}

/// These return the score's value. They throw InputError unless it is usable or minus infinity.
[[nodiscard]] double checked_log_evidence(const Score& score, const Component& component);
[[nodiscard]] double checked_log_conditional(const NodewiseScore& score, int variable,
                                             const VariableSet& neighbours);

/// Throws InputError: the score rules out a part of these variables, although it allows them all.
[[noreturn]] void refuse_ruled_out_part(const Score& score, const VariableSet& variables);

}  // namespace primejump
