#pragma once

#include <optional>
#include <span>
#include <vector>

#include <primejump/benchmark/benchmark.hpp>

namespace primejump {

/// All that a result shows by itself: neither which search it was, its CPU time, nor when it
/// reached the best model.
[[nodiscard]] Measurement measure(const Result& result, const Reference& reference,
                                  const std::optional<Graph>& truth);

/// When `score` first came within rounding of `best`.
[[nodiscard]] std::optional<double> seconds_to_reach(std::span<const Improvement> improvements,
                                                     double Improvement::*score, double best);

}  // namespace primejump
