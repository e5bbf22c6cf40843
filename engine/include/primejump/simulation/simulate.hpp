#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <primejump/graphs/model.hpp>
#include <primejump/samplers/space.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// What a table looks like, apart from its interactions.
struct TableShape {
  std::vector<Variable> variables;
  /// The share of each level of each variable.
  std::vector<std::vector<double>> margins;
  std::int64_t cases = 0;
  /// Reading::notes of the table that it was copied from, which the simulated table inherits.
  std::vector<std::string> notes{};
};

/// The table's names, levels, one-way margins and number of cases.
[[nodiscard]] TableShape shape_like(const Table& table);
/// Levels called 0, 1, ..., all equally common. `levels` has one count for all the variables, or
/// one for each. Throws SettingError.
[[nodiscard]] TableShape even_shape(std::vector<std::string> names, const std::vector<int>& levels,
                                    std::int64_t cases);
/// x1, x2, ... Throws SettingError.
[[nodiscard]] std::vector<std::string> numbered_names(int count);

struct RandomModelOptions {
  Space space = Space::decomposable;
  /// The mean number of neighbours. Unset: 2, or as many as fit.
  std::optional<double> degree{};
  /// In place of the degree, the share of pairs that are joined.
  std::optional<double> density{};
  /// The size of the largest generator.
  int max_order = 3;
};

struct SimulationOptions {
  /// In either notation. Unset: a random model.
  std::optional<std::string> model{};
  RandomModelOptions random{};
  /// The root mean square of each interaction lies within a quarter of `effect / 4`. For a pair of
  /// binary variables, `effect` is thus the typical size of the log odds ratio.
  double effect = 1;
  std::uint64_t seed = 1;
};

/// One term's part in the log probability of a cell.
struct Effect {
  VariableSet variables;
  /// Laid out as Table::margin. An interaction sums to zero along each of its variables. A main
  /// effect is 0 at its likeliest level, and minus infinity at a level that never occurs.
  std::vector<double> values;
};

struct Simulation {
  SimulationOptions options;
  Model model;
  /// Every term of the model, main effects first.
  std::vector<Effect> effects;
  Table table;

  /// A space to search that holds the model.
  [[nodiscard]] Space space() const;
  /// What was simulated, in a few lines.
  [[nodiscard]] std::string summary() const;
};

/// Draws the interactions at random, sets the main effects so that the one-way margins are the
/// shape's, and draws independent cases exactly. The model and its effects do not depend on the
/// number of cases. Throws SettingError, also for a model that is too large to draw from.
[[nodiscard]] Simulation simulate(const TableShape& shape, const SimulationOptions& options = {});

}  // namespace primejump
