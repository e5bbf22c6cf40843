#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace primejump {

inline constexpr double log_zero = -std::numeric_limits<double>::infinity();

/// std::lgamma writes the global `signgam`, which threads race on.
[[nodiscard]] inline double log_gamma(double value) {
  int sign = 0;
  return ::lgamma_r(value, &sign);
}

/// log(exp(left) + exp(right))
[[nodiscard]] inline double log_add(double left, double right) {
  const double larger = std::max(left, right);
  return larger == log_zero ? log_zero
                            : larger + std::log1p(std::exp(std::min(left, right) - larger));
}

}  // namespace primejump
