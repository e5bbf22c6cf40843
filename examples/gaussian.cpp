// Decomposable Gaussian graphical models as a user's score. The data have mean zero, and their
// covariance has a hyper-inverse Wishart prior with the identity as its scale.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numbers>
#include <vector>

#include <primejump/primejump.hpp>

#include "gaussian_enumeration.hpp"

namespace pj = primejump;

namespace {

constexpr int variable_count = 5;
constexpr double degrees = 3;

/// Each variable leans on the one before it.
Matrix simulate(int cases) {
  pj::Random random(1, pj::Purpose::prior_draws, 0);
  Matrix data(cases, std::vector<double>(variable_count));
  for (std::vector<double>& row : data) {
    for (double previous = 0; double& value : row) {
      previous = value = (0.4 * previous) + random.normal();
    }
  }
  return data;
}

/// The marginal likelihood of some columns when their covariance is unrestricted.
double log_evidence(const Matrix& data, const pj::VariableSet& clique) {
  const std::vector<int> columns(clique.begin(), pj::VariableSet::end());
  const int size = clique.size();
  Matrix scale(size, std::vector<double>(size));
  for (int i = 0; i < size; ++i) {
    scale[i][i] = 1;
    for (int j = 0; j <= i; ++j) {
      for (const std::vector<double>& row : data) {
        scale[i][j] += row[columns[i]] * row[columns[j]];
      }
    }
  }
  const auto cases = static_cast<double>(data.size());
  double result = -cases * size / 2 * std::log(std::numbers::pi);
  // Elimination leaves the factors of the determinant on the diagonal.
  for (int k = 0; k < size; ++k) {
    result += pj::log_gamma((degrees + cases + k) / 2) - pj::log_gamma((degrees + k) / 2) -
              ((degrees + cases + size - 1) / 2 * std::log(scale[k][k]));
    for (int i = k + 1; i < size; ++i) {
      for (int j = k + 1; j <= i; ++j) {
        scale[i][j] -= scale[i][k] * scale[j][k] / scale[k][k];
      }
    }
  }
  return result;
}

double largest_error(const pj::Result& result, const Matrix& expected) {
  double error = 0;
  for (const pj::Inclusion& edge : result.edges) {
    const double truth = expected[edge.variables.front()][edge.variables.back()];
    error = std::max(error, std::abs(edge.probability - truth));
  }
  return error;
}

}  // namespace

int main() try {
  const Matrix data = simulate(60);
  const pj::Problem problem{
      .space = pj::Space::decomposable,
      .score = pj::clique_score({"a", "b", "c", "d", "e"}, [&](const pj::VariableSet& clique) {
        return log_evidence(data, clique);
      })};
  const pj::Result sampled = pj::sample(problem, {.sampler = pj::Sampler::collapsed});
  const pj::Result enumerated = pj::sample(problem, {.sampler = pj::Sampler::enumerate});
  std::cout << sampled.summary();

  const Matrix expected = enumerate_edge_probabilities(data, degrees);
  const double sampled_error = largest_error(sampled, expected);
  const double enumerated_error = largest_error(enumerated, expected);
  std::cout << "\nLargest error against an independent enumeration: " << sampled_error
            << " sampled, " << enumerated_error << " enumerated\n";
  const bool is_right = sampled.converged && sampled_error < 0.012 && enumerated_error < 1e-9;
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
