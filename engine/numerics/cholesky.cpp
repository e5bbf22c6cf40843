#include "numerics/cholesky.hpp"

#include <cmath>
#include <cstddef>

#include <Eigen/Cholesky>

namespace primejump {

bool factor_cholesky(std::span<double> matrix, int size) {
  Eigen::Map<Eigen::MatrixXd> mapped(matrix.data(), size, size);
  return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(mapped).info() == Eigen::Success;
}

void solve_cholesky(std::span<const double> factor, std::span<double> vector) {
  const auto size = std::ssize(vector);
  const Eigen::Map<const Eigen::MatrixXd> lower(factor.data(), size, size);
  Eigen::Map<Eigen::VectorXd> solution(vector.data(), size);
  lower.triangularView<Eigen::Lower>().solveInPlace(solution);
  lower.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
}

double log_determinant_of_factor(std::span<const double> factor, int size) {
  // One logarithm serves as many entries as can be multiplied without overflow.
  constexpr int group = 16;
  double sum = 0;
  double product = 1;
  for (int index = 0; index < size; ++index) {
    product *= factor[static_cast<std::size_t>(index) * (size + 1)];
    if (index % group == group - 1 || index == size - 1) {
      sum += std::log(product);
      product = 1;
    }
  }
  return sum;
}

}  // namespace primejump
