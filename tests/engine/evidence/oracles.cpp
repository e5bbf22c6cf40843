#include "engine/evidence/oracles.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <stdexcept>

#include <Eigen/Cholesky>

#include <primejump/samplers/log_math.hpp>

namespace primejump::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

const double log_two_pi = std::log(2 * std::numbers::pi);

// A parameter is named by the cell that has its levels and is otherwise at the baseline.
MatrixXd design_matrix(const Cells& cells, const Model& model) {
  const auto count = std::ssize(cells.values);
  MatrixXd design(count, 0);
  for (int parameter = 0; parameter < count; ++parameter) {
    std::vector<int> used;
    VariableSet term;
    for (int variable = 0; variable < cells.variable_count(); ++variable) {
      if (cells.level(parameter, variable) > 0) {
        term.insert(used.emplace_back(variable));
      }
    }
    if (term.empty() || model.contains(term)) {
      design.conservativeResize(count, design.cols() + 1);
      for (int cell = 0; cell < count; ++cell) {
        const bool matches = std::ranges::all_of(used, [&](int variable) {
          return cells.level(cell, variable) == cells.level(parameter, variable);
        });
        design(cell, design.cols() - 1) = matches ? 1 : 0;
      }
    }
  }
  return design;
}

double laplace(const Cells& cells, const MatrixXd& design) {
  const VectorXd counts = VectorXd::Map(cells.values.data(), design.rows());
  VectorXd log_means = VectorXd::Constant(design.rows(), std::log(counts.mean()));
  for (int iteration = 0; iteration < 500; ++iteration) {
    const VectorXd means = log_means.array().exp();
    const MatrixXd weighted = means.asDiagonal() * design;
    const Eigen::LLT<MatrixXd> information(design.transpose().lazyProduct(weighted));
    const VectorXd step = design * information.solve(design.transpose() * (counts - means));
    const double size = step.cwiseAbs().maxCoeff();
    if (size < 1e-8) {
      return counts.dot(log_means) - means.sum() +
             (static_cast<double>(design.cols()) * log_two_pi / 2) -
             information.matrixLLT().diagonal().array().log().sum() - log_gamma(counts.sum());
    }
    log_means += step / std::max(size, 1.0);
  }
  throw std::runtime_error("the naive fit did not converge");
}

double stirling_errors(const Cells& cells, const VariableSet& term) {
  std::map<std::vector<int>, double> margin;
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    std::vector<int> key;
    for (const int variable : term) {
      key.push_back(cells.level(cell, variable));
    }
    margin[key] += cells.values[cell];
  }
  double sum = 0;
  for (const auto& [key, value] : margin) {
    sum += log_gamma(value) - ((value - 0.5) * std::log(value)) + value - (log_two_pi / 2);
  }
  return sum;
}

double log_one_plus_exp(double value) {
  return std::max(value, 0.0) + std::log1p(std::exp(-std::abs(value)));
}

/// log of the integral of exp(concave), by the trapezoid rule in the log distance from the mode.
template <class Function>
double log_integral(Function concave) {
  double mode = 0;
  for (int cut = 0; cut < 45; ++cut) {
    const double third = 3000 * std::pow(2.0 / 3, cut);
    mode += concave(mode + third) > concave(mode - third) ? third : -third;
  }
  constexpr double spacing = 0.1;
  const double peak = concave(mode);
  double sum = 0;
  for (const double side : {-1, 1}) {
    double drop = 0;
    for (int node = -170; drop > -25; ++node) {
      const double distance = std::exp(node * spacing);
      drop = concave(mode + (side * distance)) - peak;
      sum += spacing * distance * std::exp(drop);
    }
  }
  return peak + std::log(sum);
}

}  // namespace

double naive_fast_constant(const Cells& cells, const Model& model) {
  std::vector<VariableSet> terms = terms_of(model.generators());
  std::ranges::reverse(terms);
  terms.emplace_back();
  double constant = laplace(cells, design_matrix(cells, model));
  std::vector<int> weights;
  for (const VariableSet& term : terms) {
    int weight = 1;
    for (std::size_t larger = 0; larger < weights.size(); ++larger) {
      weight -= term.is_subset_of(terms[larger]) ? weights[larger] : 0;
    }
    constant += weights.emplace_back(weight) * stirling_errors(cells, term);
  }
  return constant;
}

// Given the log odds ratio, each level of c is a logistic regression of a on b with one free
// intercept; the margin of b and c integrates out to gamma functions.
double common_odds_constant(const Cells& cells) {
  const std::vector<double>& counts = cells.values;
  double constant = -log_gamma(std::accumulate(counts.begin(), counts.end(), 0.0));
  for (std::size_t pair = 0; pair < counts.size(); pair += 2) {
    constant += log_gamma(counts[pair] + counts[pair + 1]);
  }
  const auto binomial = [&](std::size_t pair, double log_odds) {
    return (counts[pair + 1] * log_odds) -
           ((counts[pair] + counts[pair + 1]) * log_one_plus_exp(log_odds));
  };
  return constant + log_integral([&](double log_odds_ratio) {
           double sum = 0;
           for (std::size_t slice = 0; slice < counts.size(); slice += 4) {
             sum += log_integral([&](double log_odds) {
               return binomial(slice, log_odds) + binomial(slice + 2, log_odds + log_odds_ratio);
             });
           }
           return sum;
         });
}

}  // namespace primejump::test
