#include "evidence/binary_hole.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <vector>

#include "numerics/stirling.hpp"

// With b the +1/-1 parity contrast and z any positive table with the model's margins,
//   Gamma(total) I = (1 / 2 pi) * integral over t of prod Gamma(z + i t b).
// Those tables form a segment. Each is described here by the gaps between its cells and the two
// ends, so that a cell near zero keeps its digits.

namespace primejump {
namespace {

bool is_odd(std::size_t cell) { return std::popcount(cell) % 2 == 1; }

/// The table on the segment where sum b * balance(z) = 0, for an increasing `balance`.
template <class Balance>
std::vector<double> balanced_table(std::span<const double> table, Balance balance) {
  std::array<double, 2> least{HUGE_VAL, HUGE_VAL};
  for (std::size_t cell = 0; cell < table.size(); ++cell) {
    double& side = least.at(is_odd(cell) ? 1 : 0);
    side = std::min(side, table[cell]);
  }
  std::vector<double> moved(table.size());
  const auto imbalance = [&](double log_odds) {
    double sum = 0;
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      const double sign = is_odd(cell) ? -1 : 1;
      moved[cell] = (table[cell] - least.at(is_odd(cell) ? 1 : 0)) +
                    ((least[0] + least[1]) / (1 + std::exp(-sign * log_odds)));
      sum += sign * balance(moved[cell]);
    }
    return sum;
  };
  // Bisection, over as wide a range as leaves the smallest cell a positive number.
  double log_odds = 0;
  constexpr int halvings = 50;
  for (int halving = 0; halving < halvings; ++halving) {
    log_odds -= std::copysign(std::ldexp(300.0, -halving), imbalance(log_odds));
  }
  return moved;
}

/// The integral over t of prod Gamma(z + i t b) / Gamma(z), by the trapezoid rule in asinh(t /
/// width).
double fourier_integral(std::span<const double> saddle) {
  double curvature = 0;
  for (const double cell : saddle) {
    curvature += (1 / cell) + (1 / (cell * cell));
  }
  const double width = 1 / std::sqrt(curvature);
  constexpr double spacing = 0.125;
  double sum = 0.5;
  for (int node = 1;; ++node) {
    const double height = width * std::sinh(node * spacing);
    std::complex<double> log_value = 0;
    for (std::size_t cell = 0; cell < saddle.size(); ++cell) {
      log_value += log_gamma_shift(saddle[cell], is_odd(cell) ? -height : height);
    }
    const double size = std::exp(log_value.real()) * std::cosh(node * spacing);
    sum += size * std::cos(log_value.imag());
    if (size < 1e-13) {
      return 2 * width * spacing * sum;
    }
  }
}

/// The sum over the proper margins, each to its counting number, of Stirling's error.
double stirling_correction(std::span<const double> table) {
  const std::size_t all = table.size() - 1;
  double correction = 0;
  std::vector<double> margin;
  for (std::size_t term = 0; term < all; ++term) {
    margin.assign(table.size(), 0);
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      margin[cell & term] += table[cell];
    }
    for (const double cell : margin) {
      correction += cell > 0 ? (is_odd(all ^ term) ? 1 : -1) * stirling_error(cell) : 0;
    }
  }
  return correction;
}

/// z log z - z, less its value at `from`.
double entropy_change(double from, double to) {
  const double change = to - from;
  const double log_ratio =
      std::abs(change) < from / 2 ? std::log1p(change / from) : std::log(to / from);
  return (to * log_ratio) + (change * (std::log(from) - 1));
}

}  // namespace

double binary_hole_residual(std::span<const double> table) {
  const auto fitted = balanced_table(table, [](double cell) { return std::log(cell); });
  // Near the saddle point, where digamma balances, the integrand hardly oscillates.
  const auto saddle =
      balanced_table(table, [](double cell) { return std::log(cell + 0.5) - (1 / cell); });
  double residual = std::log(fourier_integral(saddle)) - half_log_two_pi;
  double precision = 0;
  for (std::size_t cell = 0; cell < table.size(); ++cell) {
    residual += entropy_change(fitted[cell], saddle[cell]) -
                (std::log(saddle[cell] / fitted[cell]) / 2) + stirling_error(saddle[cell]);
    precision += 1 / fitted[cell];
  }
  return residual + (std::log(precision) / 2) - stirling_correction(table);
}

}  // namespace primejump
