#include "evidence/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <stdexcept>

#include "numerics/cholesky.hpp"

namespace primejump {
namespace {

using Sizes = Symptoms::Sizes;

// Before any case, each slope is 1, give or take this much.
constexpr Sizes slope_spread{0.25, 0.5, 0.6, 1.2, 1.5};
// The assumed scatter counts as this many cases.
constexpr double assumed_cases = 4;
// Unverified components differ from verified ones in ways that no case shows.
constexpr double shared_scatter = 0.3;
// What cannot be explained counts in full at this scatter.
constexpr double usual_scatter = 0.4;
// Differences say little about the whole residual of a large component.
constexpr double large_relative_error = 0.2;

double magnitude(const Sizes& sizes) {
  return std::abs(sizes[0]) + (2 * sizes[1]) + sizes[2] + (4 * sizes.back());
}

/// What the scatter is relative to.
double scale_of(const Symptoms& symptoms) {
  return (symptoms.is_large ? symptoms.distance({})
                            : magnitude(symptoms.sizes) + (symptoms.unexplained / usual_scatter)) +
         1e-6;
}

double dot(const Sizes& left, const Sizes& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace

void Prediction::add(const Prediction& other, double factor) {
  value += factor * other.value;
  std::ranges::transform(shared, other.shared, shared.begin(),
                         [=](double own, double added) { return own + (factor * added); });
}

double Prediction::shared_error() const {
  return std::sqrt(std::inner_product(shared.begin(), shared.end(), shared.begin(), 0.0));
}

Calibration::Calibration(std::span<const Case> cases, double scatter) : scatter_(scatter) {
  constexpr int rounds = 4;
  for (int round = 0; round < rounds; ++round) {
    regress(cases);
    double weight = assumed_cases;
    double excess = 0;
    for (const Case& known : cases) {
      const double scale = std::pow(scale_of(known.symptoms), 2);
      const double noise = known.variance / scale;
      const double information = std::pow(1 + (noise / (scatter_ * scatter_)), -2);
      weight += information;
      excess +=
          information *
          ((std::pow(known.residual - dot(slopes_, known.symptoms.sizes), 2) / scale) - noise);
    }
    scatter_ = std::sqrt(((assumed_cases * scatter * scatter) + std::max(excess, 0.0)) / weight);
  }
  regress(cases);
}

void Calibration::regress(std::span<const Case> cases) {
  factor_.fill(0);
  for (std::size_t index = 0; index < size; ++index) {
    slopes_.at(index) = factor_.at(index * (size + 1)) = std::pow(slope_spread.at(index), -2);
  }
  for (const Case& known : cases) {
    const double weight = 1 / (known.variance + std::pow(scatter_ * scale_of(known.symptoms), 2));
    for (std::size_t column = 0; column < size; ++column) {
      slopes_.at(column) += weight * known.symptoms.sizes.at(column) * known.residual;
      for (std::size_t row = column; row < size; ++row) {
        factor_.at((column * size) + row) +=
            weight * known.symptoms.sizes.at(column) * known.symptoms.sizes.at(row);
      }
    }
  }
  if (!factor_cholesky(factor_, size)) {
    throw std::logic_error("a verified integral is not finite");
  }
  solve_cholesky(factor_, slopes_);
}

Prediction Calibration::predict(const Symptoms& symptoms) const {
  // Solving with the factor gives the effects of independent errors that make up the slopes'.
  Sizes effects = symptoms.sizes;
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      effects.at(row) -= factor_.at((column * size) + row) * effects.at(column);
    }
    effects.at(row) /= factor_.at(row * (size + 1));
  }
  Prediction result{.value = dot(slopes_, symptoms.sizes)};
  if (symptoms.is_large) {
    result.shared[1] = (large_relative_error * magnitude(symptoms.sizes)) + symptoms.unexplained;
    std::ranges::copy(effects, &result.shared[Prediction::first_slope]);
    std::ranges::transform(symptoms.sketch, &result.shared[Prediction::first_local],
                           [&](double sum) { return scatter_ * sum; });
  } else {
    result.own_error = scatter_ * scale_of(symptoms);
    result.shared[0] =
        std::hypot(std::sqrt(dot(effects, effects)), shared_scatter * result.own_error);
  }
  return result;
}

}  // namespace primejump
