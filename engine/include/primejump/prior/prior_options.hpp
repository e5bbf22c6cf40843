#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

// In each `of`, an empty level stands for the second level of a variable that has two.

/// A log-linear parameter of the prior table, in baseline coding.
struct ChosenParameter {
  NamedCell of;
  double value = 0;
  /// Whether the value is the parameter's exponential.
  bool is_odds_ratio = false;
};

/// The prior count in one cell of a margin.
struct Hyperparameter {
  NamedCell of;
  double s = 0;
};

/// A belief about a log odds ratio in the table of the variables in `of` and `given` alone.
struct Statement {
  NamedCell of;
  NamedCell given{};
  /// One of them can be unset.
  std::optional<double> lower{};
  std::optional<double> upper{};
  /// Whether the limits are on the odds ratio, and not on its logarithm.
  bool is_odds_ratio = true;
  double probability = 0;
};

/// The `prior` section of a config, but for alpha and the models' prior. Its sources can be
/// combined if they are about different variables.
struct PriorOptions {
  std::optional<std::filesystem::path> table_file{};
  /// An expert's table that is already in memory, in place of the file.
  std::optional<Table> table{};
  std::vector<ChosenParameter> parameters{};
  std::vector<Hyperparameter> hyperparameters{};
  std::vector<Statement> statements{};
  /// Whether the statements must be met at the given alpha. Otherwise they choose it.
  bool fixes_alpha = false;

  [[nodiscard]] bool elicits_alpha() const {
    return !statements.empty() && hyperparameters.empty() && !fixes_alpha;
  }
};

}  // namespace primejump
