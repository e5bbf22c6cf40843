#pragma once

#include <complex>

namespace primejump {

inline constexpr double half_log_two_pi = 0.91893853320467274178;

/// What Stirling's formula misses: lgamma(z) - (z - 1/2) log z + z - log(2 pi) / 2.
[[nodiscard]] double stirling_error(double value);

/// log Gamma(real + i imaginary) - log Gamma(real), up to a multiple of 2 pi i, without the
/// cancellation that the difference would suffer for a large positive `real`.
[[nodiscard]] std::complex<double> log_gamma_shift(double real, double imaginary);

}  // namespace primejump
