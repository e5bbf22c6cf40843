#include "numerics/student.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <Eigen/Cholesky>

#include <primejump/samplers/log_math.hpp>

namespace primejump {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Moments {
  VectorXd mean;
  VectorXd log_spread;
  /// With zeros on the diagonal.
  MatrixXd correlation;

  explicit Moments(MatrixXd draws) : mean(draws.rowwise().mean()) {
    draws.colwise() -= mean;
    const MatrixXd covariance = draws * draws.transpose() / static_cast<double>(draws.cols());
    const VectorXd spread = covariance.diagonal().cwiseSqrt().cwiseMax(1e-3);
    log_spread = spread.array().log();
    correlation = covariance.array() / (spread * spread.transpose()).array();
    correlation.diagonal().setZero();
  }
};

/// The share of two independent estimates' average that is signal.
double reliability(const MatrixXd& first, const MatrixXd& second) {
  const double power = (first + second).squaredNorm() / 4;
  return power > 0 ? std::clamp(first.cwiseProduct(second).sum() / power, 0.0, 1.0) : 0;
}

VectorXd centred(const VectorXd& values) { return values.array() - values.mean(); }

MatrixXd invert_upper(const MatrixXd& upper) {
  return upper.triangularView<Eigen::Upper>().solve(MatrixXd::Identity(upper.rows(), upper.cols()));
}

}  // namespace

Student::Student(VectorXd centre, MatrixXd root, double degrees)
    : centre_(std::move(centre)),
      root_(std::move(root)),
      inverse_root_(invert_upper(root_)),
      degrees_(degrees),
      log_peak_(log_gamma((degrees + static_cast<double>(centre_.size())) / 2) -
                log_gamma(degrees / 2) -
                (static_cast<double>(centre_.size()) * std::log(degrees * std::numbers::pi) / 2) +
                root_.diagonal().array().log().sum()),
      offset_(centre_.size()),
      standard_(centre_.size()) {}

Student Student::refit(const MatrixXd& draws) const {
  const MatrixXd standard = root_ * (draws.colwise() - centre_);
  const Moments all(standard);
  const Moments early(standard.leftCols(draws.cols() / 2));
  const Moments late(standard.rightCols(draws.cols() / 2));

  const VectorXd mean = reliability(early.mean, late.mean) * all.mean;
  const VectorXd spread =
      ((reliability(centred(early.log_spread), centred(late.log_spread)) * centred(all.log_spread))
           .array() +
       all.log_spread.mean())
          .exp();
  MatrixXd correlation =
      std::min(reliability(early.correlation, late.correlation), 0.999) * all.correlation;
  correlation.diagonal().setOnes();
  const MatrixXd covariance = spread.asDiagonal() * correlation * spread.asDiagonal();
  const MatrixXd precision = covariance.llt().solve(MatrixXd::Identity(mean.size(), mean.size()));
  const MatrixXd root = precision.llt().matrixU();

  // Match the mean and the variance of the squared distance from the centre.
  const auto size = static_cast<double>(mean.size());
  const Eigen::ArrayXd distance = (root * (standard.colwise() - mean)).colwise().squaredNorm();
  const double kurtosis =
      distance.square().mean() / (distance.mean() * distance.mean()) * size / (size + 2);
  const double degrees = 4 + (2 / std::clamp(kurtosis - 1, 1e-3, 1.0));
  const double scale = std::sqrt(distance.mean() / size * (degrees - 2) / degrees);
  return {centre_ + (inverse_root_ * mean), root * root_ / scale, degrees};
}

double Student::log_density_at(double squared_distance) const {
  return log_peak_ - ((degrees_ + static_cast<double>(centre_.size())) *
                      std::log1p(squared_distance / degrees_) / 2);
}

double Student::log_density(const VectorXd& point) const {
  offset_ = point - centre_;
  standard_.noalias() = root_ * offset_;
  return log_density_at(standard_.squaredNorm());
}

double Student::mismatch(const Student& other) const {
  const auto ratio = [](const Student& first, const Student& second) {
    return MatrixXd(first.root_ * second.inverse_root_).squaredNorm();
  };
  return (ratio(*this, other) + ratio(other, *this)) / (2 * static_cast<double>(centre_.size()));
}

double Student::draw(VectorXd& point, Random& random) const {
  for (double& value : standard_) {
    value = random.normal();
  }
  point.noalias() = inverse_root_ * standard_;
  const double stretch = degrees_ / 2 * std::exp(-random.log_gamma_variate(degrees_ / 2));
  point = centre_ + (std::sqrt(stretch) * point);
  return log_density_at(stretch * standard_.squaredNorm());
}

}  // namespace primejump
