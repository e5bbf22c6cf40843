#include "parameters/laplace_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>

#include <Eigen/Eigenvalues>

#include "numerics/cholesky.hpp"
#include "parameters/factors.hpp"

namespace primejump {
namespace {

// About the share of the way that a sweep goes along a direction.
constexpr double slow_rate = 0.05;
constexpr int most_directions = 48;

/// Adds to a lower triangle the square of a vector that is 0 before `first`.
void add_square(std::span<double> matrix, std::span<const double> vector, std::size_t first = 0) {
  const std::size_t size = vector.size();
  for (std::size_t column = first; column < size; ++column) {
    const double scale = vector[column];
    for (std::size_t row = column; row < size; ++row) {
      matrix[(column * size) + row] += scale * vector[row];
    }
  }
}

/// Adds the projection on to the rows of the factor that belong to a generator, by Gram-Schmidt.
void add_projection(std::span<double> matrix, const Design& design, const TableFit& fit,
                    const VariableSet& generator) {
  const std::size_t size = fit.parameters.size();
  std::vector<std::vector<double>> basis;
  for (const std::uint64_t key : cell_keys(generator, design.levels())) {
    const std::size_t number = design.find(key);
    std::vector<double> row(size);
    for (std::size_t column = 0; column <= number; ++column) {
      row[column] = fit.factor[(column * size) + number];
    }
    for (const std::vector<double>& other : basis) {
      const double overlap = std::transform_reduce(row.begin(), row.end(), other.begin(), 0.0);
      std::ranges::transform(row, other, row.begin(),
                             [=](double own, double along) { return own - (overlap * along); });
    }
    const double length =
        std::sqrt(std::transform_reduce(row.begin(), row.end(), row.begin(), 0.0));
    std::ranges::for_each(row, [=](double& value) { value /= length; });
    add_square(matrix, row);
    basis.push_back(std::move(row));
  }
}

}  // namespace

std::vector<double> draw_near_mode(const TableFit& fit, Random& random) {
  const std::size_t size = fit.parameters.size();
  std::vector<double> precision(size * size);
  for (std::size_t column = 0; column < size; ++column) {
    add_square(precision, std::span(fit.factor).subspan(column * size, size), column);
    precision[column * (size + 1)] += 1;
  }
  std::vector<double> point(size);
  if (factor_cholesky(precision, static_cast<int>(size))) {
    std::ranges::generate(point, [&] { return random.normal(); });
    solve_upper(precision, point);
  }
  std::ranges::transform(point, fit.parameters, point.begin(), std::plus());
  return point;
}

// Where the normal approximation is standard, each update redraws the projection on one subspace.
std::vector<std::vector<double>> slow_directions(const Design& design, const TableFit& fit) {
  const int size = design.parameter_count();
  std::vector<double> rates(fit.factor.size());
  for (const VariableSet& generator : design.generators()) {
    add_projection(rates, design, fit, generator);
  }
  // Most components have no slow direction, and a factor shows that far sooner.
  std::vector<double> excess = rates;
  for (std::size_t index = 0; index < excess.size(); index += size + 1) {
    excess[index] -= slow_rate;
  }
  if (factor_cholesky(excess, size)) {
    return {};
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(rates.data(), size, size));
  std::vector<std::vector<double>> directions;
  for (int index = 0; solver.info() == Eigen::Success && index < std::min(size, most_directions) &&
                      solver.eigenvalues()[index] < slow_rate;
       ++index) {
    const auto column = solver.eigenvectors().col(index);
    solve_upper(fit.factor, directions.emplace_back(column.begin(), column.end()));
  }
  return directions;
}

}  // namespace primejump
