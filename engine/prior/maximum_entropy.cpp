#include "prior/maximum_entropy.hpp"

#include <algorithm>

#include <Eigen/Cholesky>

namespace primejump {

// Newton's method on the dual. The ridge lets features repeat what others say.
std::optional<std::vector<double>> maximise_entropy(const BlockDesign& design,
                                                    std::span<const double> shares) {
  using Vector = Eigen::VectorXd;
  const int size = design.feature_count();
  const auto table_at = [&](const Vector& point) {
    return design.probabilities({point.data(), shares.size()});
  };
  const auto gradient_at = [&](const Vector& point) -> Vector {
    return Vector::Map(shares.data(), size) -
           Vector::Map(design.sums(table_at(point)).data(), size);
  };
  Vector point = Vector::Zero(size);
  Vector gradient = gradient_at(point);
  for (int iteration = 0; iteration < 500 && gradient.cwiseAbs().maxCoeff() > 1e-14; ++iteration) {
    Eigen::MatrixXd curvature =
        Eigen::MatrixXd::Map(design.covariance(table_at(point)).data(), size, size);
    curvature.diagonal().array() += 1e-13;
    Vector step = curvature.ldlt().solve(gradient);
    const double slope = step.dot(gradient);
    step /= std::max(1.0, step.cwiseAbs().maxCoeff() / 4);
    // The objective is concave, so its slope at the end of a step tells whether it overshot.
    for (int halving = 0;
         halving < 30 && step.dot(gradient_at(point + step)) < -0.5 * step.dot(gradient);
         ++halving) {
      step /= 2;
    }
    point += step;
    gradient = gradient_at(point);
    if (slope < 1e-22) {
      break;
    }
  }
  if (!gradient.allFinite() || gradient.cwiseAbs().maxCoeff() > 1e-9) {
    return std::nullopt;
  }
  return table_at(point);
}

}  // namespace primejump
