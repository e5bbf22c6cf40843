#pragma once

#include <span>

namespace primejump {

/// The sum over cells of exp(log_means + step * direction), and its derivatives in the step.
struct LineSums {
  double total = 0;
  double slope = 0;
  double curvature = 0;
};

/// The length of both tables must be a multiple of batch_width.
[[nodiscard]] LineSums sum_along(std::span<const double> log_means,
                                 std::span<const double> direction, double step);

}  // namespace primejump
