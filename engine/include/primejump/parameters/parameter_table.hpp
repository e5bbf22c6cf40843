#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <primejump/graphs/variable_set.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// The distribution of one quantity. The interval is central, and holds 95%.
struct Marginal {
  double mean = 0;
  double sd = 0;
  double lower = 0;
  double median = 0;
  double upper = 0;
  /// The Monte Carlo error of the mean: 0 where it has a closed form.
  double mean_se = 0;
};

/// A contrast of log probabilities, which is 0 in a model that lacks its term.
struct Contrast {
  VariableSet variables;
  /// Of each of its variables, against level 0.
  std::vector<int> levels;
  /// The other variables on whose level it depends, each with the level at which it is taken. All
  /// the rest are held fixed too, but at any level.
  CellPattern conditional_on{};
  /// That the model has its term.
  double probability = 1;
  Marginal overall{};
  /// Its spread and interval are NaN if fewer than ten draws have the term.
  Marginal given_inclusion{};
  /// Whether it is on two variables, and impossible cells do not leave that ratio undefined.
  bool is_odds_ratio = false;
  /// The effective number of draws that have its term.
  double ess = 0;
};

/// One draw of the parameters of a ParameterTable.
struct ParameterRow {
  int chain = 0;
  /// Which of the search's draws gave the model, counted over all chains.
  int model_draw = 0;
  double log_weight = 0;
  std::vector<double> values{};
};

/// The baseline-coded parameters of one model, or their average over models.
struct ParameterTable {
  /// The chosen baseline of each is its first level.
  std::vector<Variable> variables;
  /// By order, and then by term. There is no intercept.
  std::vector<Contrast> parameters{};
  /// Those that were left out to keep the list short.
  std::int64_t unlisted_parameters = 0;
  /// On the log scale.
  std::vector<Contrast> odds_ratios{};
  /// The parameters that the draws hold, as indices into `parameters`: all, unless they are many.
  std::vector<int> drawn{};
  std::vector<ParameterRow> draws{};
};

/// exp(log_ratio), kept between 1e-300 and 1e300.
[[nodiscard]] double odds_ratio(double log_ratio);

}  // namespace primejump
