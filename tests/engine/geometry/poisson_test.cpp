#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <gtest/gtest.h>
#include <Eigen/Cholesky>

#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/evidence/evidence.hpp>
#include <primejump/geometry/geometry.hpp>

namespace primejump {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Node {
  double place = 0;
  double weight = 0;
};

// Gauss-Hermite quadrature, with the normal density divided out of its weights.
std::vector<Node> hermite_rule(int order) {
  // The orthonormal polynomials of this order and the one below.
  const auto polynomials = [order](double place) {
    std::pair values(1.0, 0.0);
    for (int degree = 0; degree < order; ++degree) {
      values = {
          ((place * values.first) - (std::sqrt(degree) * values.second)) / std::sqrt(degree + 1),
          values.first};
    }
    return values;
  };
  std::vector<Node> nodes;
  for (int step = -200; step < 200; ++step) {
    double place = (step + 0.5) / 10;
    if (polynomials(place).first * polynomials(place + 0.1).first < 0) {
      for (int iteration = 0; iteration < 20; ++iteration) {
        place -= polynomials(place).first / (std::sqrt(order) * polynomials(place).second);
      }
      nodes.push_back({place, std::sqrt(2 * std::numbers::pi) * std::exp(place * place / 2) /
                                  (order * std::pow(polynomials(place).second, 2))});
    }
  }
  EXPECT_EQ(nodes.size(), order);
  return nodes;
}

// The integral of exp(table . log means - rate * sum of means) over the intercept and the other
// parameters of a binary model, whose terms are bit masks. It shares nothing with the engine.
double log_poisson_integral(const std::vector<int>& terms, const VectorXd& table, double rate,
                            int order) {
  const auto cells = static_cast<int>(table.size());
  const auto dimension = static_cast<int>(terms.size());
  MatrixXd design(cells, dimension);
  for (int cell = 0; cell < cells; ++cell) {
    for (int term = 0; term < dimension; ++term) {
      design(cell, term) = (cell & terms[term]) == terms[term] ? 1 : 0;
    }
  }
  VectorXd means = VectorXd::Constant(cells, table.mean() / rate);
  Eigen::LLT<MatrixXd> information;
  for (int iteration = 0; iteration < 50; ++iteration) {
    information.compute(rate * design.transpose() * means.asDiagonal() * design);
    const VectorXd step = information.solve(design.transpose() * (table - rate * means));
    means.array() *= (design * step).array().exp();
  }
  const MatrixXd axes = information.matrixL().solve(design.transpose()).transpose();

  // For each axis and node: what it multiplies each mean by, and then the integrand.
  std::vector<std::vector<double>> factors;
  for (int axis = 0; axis < dimension; ++axis) {
    for (const Node& node : hermite_rule(order)) {
      const VectorXd scales = (node.place * axes.col(axis)).array().exp();
      factors.emplace_back(scales.begin(), scales.end())
          .push_back(node.weight * std::exp(node.place * table.dot(axes.col(axis))));
    }
  }
  std::vector<std::vector<double>> scaled(dimension + 1, {means.begin(), means.end()});
  const double total = means.sum();
  const auto integrate = [&](const auto& self, int axis) -> double {
    double sum = 0;
    for (int node = 0; node < order; ++node) {
      const std::vector<double>& factor = factors[(axis * order) + node];
      double mass = 0;
      for (int cell = 0; cell < cells; ++cell) {
        mass += scaled[axis + 1][cell] = scaled[axis][cell] * factor[cell];
      }
      sum += factor.back() *
             (axis + 1 < dimension ? self(self, axis + 1) : std::exp(rate * (total - mass)));
    }
    return sum;
  };
  return table.dot(means.array().log().matrix()) - (rate * total) +
         std::log(integrate(integrate, 0)) - information.matrixLLT().diagonal().array().log().sum();
}

TEST(Poisson, ConstantIsTheMultinomialOneTimesAGammaIntegral) {
  const InducedPrior prior({Model(1), {2}}, {2, 3});
  EXPECT_NEAR(std::exp(prior.log_poisson_constant(2)), 0.0625, 1e-14);
  EXPECT_NEAR(std::exp(log_poisson_integral({0, 1}, Eigen::Vector2d(2, 3), 2, 40)), 0.0625, 1e-6);
}

TEST(Poisson, SamplingGivesTheSameBayesFactors) {
  constexpr double alpha = 24;
  const std::vector<double> counts{21, 4, 9, 13, 2, 11, 17, 6};
  const Table table({{"a", {"0", "1"}}, {"b", {"0", "1"}}, {"c", {"0", "1"}}},
                    {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}},
                    counts);
  const std::vector models{Model(3), Model(3, {{0, 1}, {1, 2}}),
                           Model(3, {{0, 1}, {1, 2}, {0, 2}})};
  const std::vector<std::vector<int>> terms{
      {0, 1, 2, 4}, {0, 1, 2, 4, 3, 6}, {0, 1, 2, 4, 3, 6, 5}};
  const Comparison engine =
      compare(*conjugate_score(table, {.alpha = alpha}), models, {.threads = 1});
  ASSERT_EQ(engine.bayes_factors.size(), 3);

  const VectorXd prior = VectorXd::Constant(8, alpha / 8);
  const VectorXd posterior = prior + Eigen::Map<const VectorXd>(counts.data(), 8);
  for (const double rate : {0.3, 2.0}) {
    // The factorials of the counts are the same in every model.
    std::vector<double> evidence(terms.size());
    std::ranges::transform(terms, evidence.begin(), [&](const std::vector<int>& model) {
      return log_poisson_integral(model, posterior, rate + 1, 6) -
             log_poisson_integral(model, prior, rate, 8);
    });
    for (const BayesFactor& factor : engine.bayes_factors) {
      EXPECT_NEAR(factor.log_bayes_factor,
                  evidence[factor.numerator] - evidence[factor.denominator], 1e-3);
    }
  }
}

}  // namespace
}  // namespace primejump
