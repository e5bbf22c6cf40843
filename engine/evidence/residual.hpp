#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>

#include <primejump/samplers/random.hpp>

#include "loglinear/margins.hpp"

namespace primejump {

/// An estimate of log I minus its fast-grade value.
struct Residual {
  double value = 0;
  /// 0 where the value comes from quadrature.
  double variance = 0;
  /// The Gibbs sweeps behind it.
  std::int64_t draws = 0;
};

/// The integral of a generating class that is not saturated, and is prime but for any ties.
struct Integrand {
  const Margins* margins = nullptr;
  std::span<const VariableSet> generators;
  /// Whether all cells of the table are equal, which makes its slices the same.
  bool is_uniform = false;
};

/// Uses about `draws` sweeps, or the fewest that give a sound standard error if that is more.
/// Nothing after a stop request.
[[nodiscard]] std::optional<Residual> estimate_residual(const Integrand& integrand,
                                                        std::int64_t draws, Random& random,
                                                        const std::stop_token& stop = {});

/// That fewest number, unless the density is nearly normal.
[[nodiscard]] constexpr std::int64_t least_draws(std::int64_t dimension) {
  return 300 + (10 * dimension);
}

struct Effort {
  /// The dimension of the Monte Carlo integrals; 0 for quadrature.
  int dimension = 0;
  /// In the units of Score::cost.
  double cost_per_draw = 0;
  double cost_per_sweep = 0;
};

[[nodiscard]] Effort effort_of(const Integrand& integrand);

}  // namespace primejump
