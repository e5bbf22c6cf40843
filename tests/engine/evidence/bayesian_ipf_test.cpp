#include "loglinear/bayesian_ipf.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include <primejump/samplers/diagnostics.hpp>
#include <primejump/samplers/log_math.hpp>

#include "engine/evidence/oracles.hpp"

namespace primejump::test {
namespace {

// Its junction tree branches, and is far smaller than its joint table.
constexpr std::string_view wide_model = "abc cd de ea ef fg gc bh hi ij ja";

std::vector<int> wide_levels() { return {2, 3, 2, 2, 3, 2, 2, 2, 3, 2}; }

/// The linear predictor of each cell, straight from the definition of the parameters.
std::vector<double> predictors(const Cells& cells, const Design& design,
                               std::span<const double> parameters) {
  std::vector<double> result(cells.values.size());
  std::vector<char> holds(design.parameter_count(), 1);
  for (std::size_t cell = 0; cell < result.size(); ++cell) {
    for (int index = 1; index < design.parameter_count(); ++index) {
      const Design::Parameter& parameter = design.parameters()[index];
      holds[index] =
          static_cast<char>(holds[parameter.parent] != 0 &&
                            cells.level(cell, parameter.last.variable) == parameter.last.level);
      result[cell] += holds[index] * parameters[index - 1];
    }
  }
  return result;
}

double log_sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), log_zero, log_add);
}

// Under a weak prior the cells differ by thousands of nats.
TEST(BayesianIpf, SumsTheJointTableOnATree) {
  const Cells cells(wide_levels());
  Design design;
  design.assign(model_of(cells.variable_count(), wide_model).generators(), cells.levels);
  for (const double alpha : {0.01, 1.0, 1000.0}) {
    BayesianIpf gibbs(design, uniform_margins(cells.levels, alpha));
    Random random(1, Purpose::integral, 0);
    std::vector<double> parameters(design.parameter_count() - 1);
    for (int sweep = 0; sweep < 5; ++sweep) {
      gibbs.sweep(parameters, random);
      EXPECT_NEAR(gibbs.log_total(parameters), log_sum(predictors(cells, design, parameters)),
                  1e-8);
    }
  }
}

// Under the conjugate distribution, the mean of a generator's margin is that of the counts.
TEST(BayesianIpf, KeepsTheMeanMarginsOnATree) {
  Random random(2, Purpose::integral, 0);
  const Cells cells = random_cells(wide_levels(), 30, random).plus(1);
  const Margins margins = dense_margins(cells.levels, cells.values);
  Design design;
  design.assign(model_of(cells.variable_count(), wide_model).generators(), cells.levels);
  BayesianIpf gibbs(design, margins);
  std::vector<double> parameters(design.parameter_count() - 1);
  std::vector<std::vector<double>> series(design.generators().size());
  for (int sweep = 0; sweep < 320; ++sweep) {
    gibbs.sweep(parameters, random);
    std::vector<double> shares = predictors(cells, design, parameters);
    const double log_total = log_sum(shares);
    std::ranges::for_each(shares, [=](double& value) { value = std::exp(value - log_total); });
    const Margins drawn = dense_margins(cells.levels, shares);
    for (std::size_t index = 0; sweep >= 20 && index < series.size(); ++index) {
      series[index].push_back(drawn.of(design.generators()[index]).front());
    }
  }
  for (std::size_t index = 0; index < series.size(); ++index) {
    const std::vector<double>& values = series[index];
    EXPECT_NEAR(std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()),
                margins.of(design.generators()[index]).front() / 31,
                4 * standard_error_of_mean({&values, 1}));
  }
}

}  // namespace
}  // namespace primejump::test
