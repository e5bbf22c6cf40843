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

Eigen::LLT<MatrixXd> factor_information(const MatrixXd& design, const VectorXd& means) {
  const MatrixXd weighted = means.asDiagonal() * design;
  return Eigen::LLT<MatrixXd>(design.transpose().lazyProduct(weighted));
}

VectorXd fit_log_means(const VectorXd& counts, const MatrixXd& design) {
  VectorXd log_means = VectorXd::Constant(design.rows(), std::log(counts.mean()));
  for (int iteration = 0; iteration < 500; ++iteration) {
    const VectorXd means = log_means.array().exp();
    const auto information = factor_information(design, means);
    const VectorXd step = design * information.solve(design.transpose() * (counts - means));
    const double size = step.cwiseAbs().maxCoeff();
    if (size < 1e-8) {
      return log_means;
    }
    log_means += step / std::max(size, 1.0);
  }
  throw std::runtime_error("the naive fit did not converge");
}

double laplace(const Cells& cells, const MatrixXd& design) {
  const VectorXd counts = VectorXd::Map(cells.values.data(), design.rows());
  const VectorXd log_means = fit_log_means(counts, design);
  const VectorXd means = log_means.array().exp();
  return counts.dot(log_means) - means.sum() +
         (static_cast<double>(design.cols()) * log_two_pi / 2) -
         factor_information(design, means).matrixLLT().diagonal().array().log().sum() -
         log_gamma(counts.sum());
}

std::vector<int> possible_cells(const Cells& cells) {
  std::vector<int> possible;
  for (int cell = 0; cell < std::ssize(cells.values); ++cell) {
    if (cells.values[cell] > 0) {
      possible.push_back(cell);
    }
  }
  return possible;
}

/// By Gram and Schmidt, so the first column is constant.
MatrixXd basis_on_possible_cells(const Cells& cells, const Model& model) {
  const MatrixXd design = design_matrix(cells, model)(possible_cells(cells), Eigen::all);
  MatrixXd basis(design.rows(), 0);
  for (Eigen::Index index = 0; index < design.cols(); ++index) {
    VectorXd column = design.col(index);
    for (Eigen::Index earlier = 0; earlier < basis.cols(); ++earlier) {
      column -= basis.col(earlier).dot(column) * basis.col(earlier);
    }
    if (column.norm() > 1e-7) {
      basis.conservativeResize(Eigen::NoChange, basis.cols() + 1);
      basis.col(basis.cols() - 1) = column.normalized();
    }
  }
  return basis;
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

int design_rank(const Cells& cells, const Model& model) {
  return static_cast<int>(basis_on_possible_cells(cells, model).cols());
}

// The proposal is a Student t around the mode, somewhat wider than the curvature there.
Sampled sampled_constant(const Cells& cells, const Model& model, int draws) {
  const MatrixXd basis = basis_on_possible_cells(cells, model);
  const VectorXd counts =
      VectorXd::Map(cells.values.data(), std::ssize(cells.values))(possible_cells(cells));
  const VectorXd mode = fit_log_means(counts, basis);
  const Eigen::Index size = basis.cols() - 1;
  const MatrixXd factor = MatrixXd(factor_information(basis, mode.array().exp()).matrixL())
                              .bottomRightCorner(size, size) /
                          1.1;
  const MatrixXd steps = factor.triangularView<Eigen::Lower>()
                             .solve(MatrixXd(basis.rightCols(size).transpose()))
                             .transpose();
  constexpr double degrees = 5;
  const double power = (degrees + static_cast<double>(size)) / 2;
  const double log_peak = log_gamma(power) - log_gamma(degrees / 2) -
                          (static_cast<double>(size) * std::log(degrees * std::numbers::pi) / 2) +
                          factor.diagonal().array().log().sum();
  const auto log_kernel = [&](const VectorXd& log_means) {
    const double top = log_means.maxCoeff();
    return counts.dot(log_means) -
           (counts.sum() * (top + std::log((log_means.array() - top).exp().sum())));
  };
  const double log_scale = log_kernel(mode);
  Random random(1, Purpose::resampling, 0);
  VectorXd point(size);
  Eigen::ArrayXd weights(draws);
  for (double& weight : weights) {
    const double stretch = std::sqrt(degrees / 2 / std::exp(random.log_gamma_variate(degrees / 2)));
    std::ranges::generate(point, [&] { return stretch * random.normal(); });
    weight = std::exp(log_kernel(mode + (steps * point)) - log_scale +
                      (power * std::log1p(point.squaredNorm() / degrees)));
  }
  const double mean = weights.mean();
  return {.value = log_scale - log_peak + std::log(mean),
          .error = std::sqrt((weights / mean - 1).square().mean() / draws)};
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
