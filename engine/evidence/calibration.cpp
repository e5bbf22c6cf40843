#include "evidence/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <stdexcept>

#include "numerics/cholesky.hpp"

namespace primejump {
namespace {

constexpr std::size_t size = std::tuple_size_v<Symptoms>;
// Before any case, each slope is 1, give or take this much.
constexpr Symptoms slope_spread{0.25, 0.5, 1.5};
// The assumed scatter counts as this many cases.
constexpr double assumed_cases = 4;
// Unverified components differ from verified ones in ways that no case shows.
constexpr double shared_scatter = 0.3;

double magnitude(const Symptoms& symptoms) {
  return std::abs(symptoms[0]) + (2 * symptoms[1]) + (4 * symptoms[2]) + 1e-6;
}

double dot(const Symptoms& left, const Symptoms& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace

Calibration::Calibration(std::span<const Case> cases, double scatter) : scatter_(scatter) {
  constexpr int rounds = 4;
  for (int round = 0; round < rounds; ++round) {
    regress(cases);
    double weight = assumed_cases;
    double excess = 0;
    for (const Case& known : cases) {
      const double scale = std::pow(magnitude(known.symptoms), 2);
      const double noise = known.variance / scale;
      const double information = std::pow(1 + (noise / (scatter_ * scatter_)), -2);
      weight += information;
      excess += information *
                ((std::pow(known.residual - dot(slopes_, known.symptoms), 2) / scale) - noise);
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
    const double weight = 1 / (known.variance + std::pow(scatter_ * magnitude(known.symptoms), 2));
    for (std::size_t column = 0; column < size; ++column) {
      slopes_.at(column) += weight * known.symptoms.at(column) * known.residual;
      for (std::size_t row = column; row < size; ++row) {
        factor_.at((column * size) + row) +=
            weight * known.symptoms.at(column) * known.symptoms.at(row);
      }
    }
  }
  if (!factor_cholesky(factor_, size)) {
    throw std::logic_error("a verified integral is not finite");
  }
  solve_cholesky(factor_, slopes_);
}

Prediction Calibration::predict(const Symptoms& symptoms) const {
  Symptoms solved = symptoms;
  solve_cholesky(factor_, solved);
  const double own_error = scatter_ * magnitude(symptoms);
  return {.value = dot(slopes_, symptoms),
          .own_error = own_error,
          .shared_error = std::hypot(std::sqrt(dot(symptoms, solved)), shared_scatter * own_error)};
}

}  // namespace primejump
