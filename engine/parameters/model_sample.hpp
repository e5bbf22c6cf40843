#pragma once

#include <span>
#include <vector>

namespace primejump {

/// The same weights if at most `count` are positive. Otherwise a systematic sample of that size:
/// weights with the same total, of which most are 0.
[[nodiscard]] std::vector<double> thin_weights(std::span<const double> weights, int count);

}  // namespace primejump
