#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <primejump/parameters/parameter_table.hpp>

#include "parameters/draws.hpp"

namespace primejump {

/// The probability of a term, with its standard error.
struct TermProbability {
  double probability = 1;
  double se = 0;
};

struct SummaryOptions {
  /// A better estimate than the share of the draws that have the term, where there is one.
  std::function<std::optional<TermProbability>(const VariableSet&)> probability_of{};
  /// An odds ratio is given at every level of the variables on which it depends if they have at
  /// most this many cells, and otherwise at their baselines.
  double most_strata = 64;
  /// Past this many, the parameters of improbable and then of high-order terms are left out.
  int most_parameters = 200'000;
  /// How many numbers the table may keep of the draws.
  double most_drawn_values = 0;
};

/// Means and variances use their closed forms where the draws have them. There must be a draw.
[[nodiscard]] ParameterTable summarise_parameters(const ParameterDraws& draws,
                                                  std::vector<Variable> variables,
                                                  const SummaryOptions& options = {});

}  // namespace primejump
