#include "numerics/stirling.hpp"

#include <cmath>

#include <primejump/samplers/log_math.hpp>

namespace primejump {
namespace {

// From here on the series is good to 1e-14.
constexpr double series_start = 10;

template <class Number>
Number stirling_series(Number inverse) {
  const Number square = inverse * inverse;
  return inverse *
         ((1.0 / 12) -
          (square * ((1.0 / 360) -
                     (square * ((1.0 / 1260) - (square * ((1.0 / 1680) - (square / 1188.0))))))));
}

}  // namespace

double stirling_error(double value) {
  return value >= series_start
             ? stirling_series(1 / value)
             : log_gamma(value) - ((value - 0.5) * std::log(value)) + value - half_log_two_pi;
}

std::complex<double> log_gamma_shift(double real, double imaginary) {
  using Complex = std::complex<double>;
  Complex recurrence = 1;
  while (real < series_start) {
    recurrence *= Complex(1, imaginary / real);
    real += 1;
  }
  const double slope = imaginary / real;
  const Complex log_ratio(std::log1p(slope * slope) / 2, std::atan(slope));
  const Complex inverse = Complex(1, -slope) / (real * (1 + (slope * slope)));
  return (Complex(real - 0.5, imaginary) * log_ratio) +
         Complex(0, imaginary * (std::log(real) - 1)) + stirling_series(inverse) -
         stirling_series(1 / real) -
         Complex(std::log(std::norm(recurrence)) / 2, std::arg(recurrence));
}

}  // namespace primejump
