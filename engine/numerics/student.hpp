#pragma once

#include <Eigen/Core>

#include <primejump/samplers/random.hpp>

namespace primejump {

/// A multivariate Student t distribution. For one thread at a time.
class Student {
 public:
  /// `root` is upper triangular, and root' root is the inverse of the scale matrix.
  Student(Eigen::VectorXd centre, Eigen::MatrixXd root, double degrees);

  /// The t that fits a chain's draws, one per column. What the chain's two halves don't agree on
  /// is shrunk towards this distribution's centre and shape.
  [[nodiscard]] Student refit(const Eigen::MatrixXd& draws) const;
  [[nodiscard]] Student with_degrees(double degrees) const { return {centre_, root_, degrees}; }

  [[nodiscard]] const Eigen::VectorXd& centre() const { return centre_; }
  [[nodiscard]] const Eigen::MatrixXd& root() const { return root_; }
  [[nodiscard]] const Eigen::MatrixXd& inverse_root() const { return inverse_root_; }
  [[nodiscard]] double log_density(const Eigen::VectorXd& point) const;
  /// The mean ratio of the variances of two scale matrices, taken both ways: 1 if they are equal.
  [[nodiscard]] double mismatch(const Student& other) const;
  /// Draws a point, and returns its log density.
  double draw(Eigen::VectorXd& point, Random& random) const;

 private:
  [[nodiscard]] double log_density_at(double squared_distance) const;

  Eigen::VectorXd centre_;
  Eigen::MatrixXd root_;
  Eigen::MatrixXd inverse_root_;
  double degrees_;
  double log_peak_;
  mutable Eigen::VectorXd offset_;
  mutable Eigen::VectorXd standard_;
};

}  // namespace primejump
