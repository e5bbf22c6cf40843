#include "prior/log_gamma_sum.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <boost/math/tools/toms748_solve.hpp>

namespace primejump {
namespace {

using Complex = std::complex<double>;
using Rule = boost::math::quadrature::gauss<double, 20>;

// The density is log-concave, so nothing lies this many standard deviations out.
constexpr double reach = 40;
// Up to this many radians on each half of a panel, Gauss's rule follows the oscillation.
constexpr double most_radians = 10;

double node(int index) { return Rule::abscissa().at(index / 2) * (index % 2 == 0 ? 1 : -1); }

Complex stirling_series(Complex inverse) {
  const Complex square = inverse * inverse;
  return inverse * (1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260 - square / 1680.0)));
}

// log(Gamma(shape + i height) / Gamma(shape)), without the cancellation of two log gammas.
Complex log_gamma_ratio(double shape, double height) {
  Complex product = 1;
  while (shape < 10) {
    product *= Complex(1, height / shape);
    shape += 1;
  }
  const double slope = height / shape;
  const Complex log_ratio(std::log1p(slope * slope) / 2, std::atan(slope));
  return Complex(shape - 0.5, height) * log_ratio + Complex(0, height * (std::log(shape) - 1)) +
         stirling_series(Complex(1, -slope) / (shape * (1 + (slope * slope)))) -
         stirling_series(1 / shape) - Complex(std::log(std::norm(product)) / 2, std::arg(product));
}

}  // namespace

LogGammaSum::LogGammaSum(std::vector<Term> terms) : terms_(std::move(terms)) {
  for (const Term& term : terms_) {
    const double shifted = boost::math::digamma(term.shape + 1);
    centre_ += term.weight * term.sign * shifted;
    mean_ += term.weight * term.sign * (shifted - (1 / term.shape));
    variance_ += term.weight * boost::math::trigamma(term.shape);
  }
  // Panels widen geometrically, since tiny and large shapes act on very different scales.
  double start = 0;
  double end = 0.1 / std::sqrt(variance_);
  while (std::abs(characteristic(start)) > 1e-11) {
    Panel& panel = panels_.emplace_back((start + end) / 2, (end - start) / 2);
    for (int index = 0; index < node_count; ++index) {
      const double place = node(index);
      const double argument = panel.middle + (panel.half_width * place);
      const Complex value = characteristic(argument) * (Rule::weights().at(index / 2) / argument);
      panel.weighted_values.at(index) = value;
      double previous = 0;
      double legendre = 1;
      for (int degree = 0; degree < degree_count; ++degree) {
        panel.legendre_coefficients.at(degree) += value * ((degree + 0.5) * legendre);
        previous = std::exchange(
            legendre,
            ((((2 * degree) + 1) * place * legendre) - (degree * previous)) / (degree + 1));
      }
    }
    start = std::exchange(end, 1.6 * end);
  }
}

Complex LogGammaSum::characteristic(double argument) const {
  Complex sum(0, -argument * centre_);
  for (const Term& term : terms_) {
    sum += log_gamma_ratio(term.shape, term.sign * argument) * static_cast<double>(term.weight);
  }
  return std::exp(sum);
}

// Against exp(-i frequency argument). A fast oscillation is integrated exactly against the Legendre
// polynomials, which gives spherical Bessel functions.
Complex LogGammaSum::Panel::integrate(double frequency) const {
  const double radians = frequency * half_width;
  Complex sum = 0;
  if (std::abs(radians) <= most_radians) {
    for (int index = 0; index < node_count; index += 2) {
      const Complex turn = std::polar(1.0, -radians * node(index));
      sum += weighted_values.at(index) * turn + weighted_values.at(index + 1) * std::conj(turn);
    }
  } else {
    double previous = std::cos(radians) / radians;
    double bessel = std::sin(radians) / radians;
    Complex factor = 2;
    for (int degree = 0; degree < degree_count; ++degree) {
      sum += legendre_coefficients.at(degree) * factor * bessel;
      factor *= Complex(0, -1);
      previous = std::exchange(bessel, (((2 * degree) + 1) * bessel / radians) - previous);
    }
  }
  return sum * std::polar(half_width, -frequency * middle);
}

double log_moment(const std::vector<LogGammaSum::Term>& terms, int power) {
  double sum = 0;
  for (const LogGammaSum::Term& term : terms) {
    // A count that is the power but for rounding must not give a huge finite moment.
    if (term.sign < 0 && term.shape <= power * (1 + 1e-9)) {
      return std::numeric_limits<double>::infinity();
    }
    for (int step = 0; step < power; ++step) {
      sum += term.weight * term.sign * std::log(term.shape + (term.sign > 0 ? step : -1 - step));
    }
  }
  return sum;
}

// The inversion formula of Gil-Pelaez.
double LogGammaSum::probability_below(double value) const {
  if (std::abs(value - mean_) >= reach * std::sqrt(variance_)) {
    return value > mean_ ? 1 : 0;
  }
  double integral = 0;
  for (const Panel& panel : panels_) {
    integral += panel.integrate(value - centre_).imag();
  }
  return std::clamp(0.5 - (integral / std::numbers::pi), 0.0, 1.0);
}

double LogGammaSum::quantile(double probability) const {
  const double deviation = std::sqrt(variance_);
  // Cantelli's inequality brackets it.
  const double odds = probability / (1 - probability);
  std::uintmax_t iterations = 100;
  const auto [low, high] = boost::math::tools::toms748_solve(
      [&](double score) { return probability_below(mean_ + (score * deviation)) - probability; },
      -std::min(1 / std::sqrt(odds), reach + 1), std::min(std::sqrt(odds), reach + 1),
      [](double left, double right) { return right - left < 1e-11; }, iterations);
  return mean_ + (deviation * (low + high) / 2);
}

}  // namespace primejump
