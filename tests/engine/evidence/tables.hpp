#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <primejump/graphs/model.hpp>
#include <primejump/samplers/random.hpp>
#include <primejump/table/read_table.hpp>

namespace primejump::test {

/// Every cell of a table, the first variable changing fastest.
struct Cells {
  std::vector<int> levels;
  std::vector<double> values;

  /// All cells 0.
  explicit Cells(std::vector<int> shape)
      : levels(std::move(shape)),
        values(std::accumulate(levels.begin(), levels.end(), 1, std::multiplies())) {}

  [[nodiscard]] int variable_count() const { return static_cast<int>(levels.size()); }

  [[nodiscard]] int level(std::size_t cell, int variable) const {
    const int stride =
        std::accumulate(levels.begin(), levels.begin() + variable, 1, std::multiplies());
    return static_cast<int>(cell) / stride % levels[variable];
  }

  /// With `total` more, spread evenly.
  [[nodiscard]] Cells plus(double total) const {
    Cells result = *this;
    for (double& value : result.values) {
      value += total / static_cast<double>(values.size());
    }
    return result;
  }

  [[nodiscard]] Cells plus(const Cells& other) const {
    Cells result = *this;
    std::ranges::transform(values, other.values, result.values.begin(), std::plus());
    return result;
  }

  /// Its variables are called a, b, c and so on.
  [[nodiscard]] Table table(Holes holes = {}) const {
    std::vector<Variable> variables(levels.size());
    std::vector<std::vector<Table::Level>> columns(levels.size());
    for (int variable = 0; variable < variable_count(); ++variable) {
      variables[variable].name.push_back(static_cast<char>('a' + variable));
      for (int index = 0; index < levels[variable]; ++index) {
        variables[variable].levels.push_back(std::to_string(index));
      }
      for (std::size_t cell = 0; cell < values.size(); ++cell) {
        columns[variable].push_back(level(cell, variable));
      }
    }
    return {std::move(variables), std::move(columns), values, {}, std::move(holes)};
  }
};

/// Cells `step`, 2 `step`, 3 `step` and so on, the last variable changing fastest.
inline Cells ramp(std::vector<int> levels, double step = 1) {
  Cells cells(std::move(levels));
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    int rank = 0;
    for (int variable = 0; variable < cells.variable_count(); ++variable) {
      rank = (rank * cells.levels[variable]) + cells.level(cell, variable);
    }
    cells.values[cell] = step * (rank + 1);
  }
  return cells;
}

/// Cases in which a variable often follows the one before it, and the last the first.
inline Cells random_cells(std::vector<int> levels, int cases, Random& random) {
  Cells cells(std::move(levels));
  for (int drawn = 0; drawn < cases; ++drawn) {
    std::vector<int> row;
    int cell = 0;
    int stride = 1;
    for (const int count : cells.levels) {
      int level = random.below(count);
      if (!row.empty() && random.uniform() < 0.45) {
        const bool closes = row.size() + 1 == cells.levels.size() && random.uniform() < 0.5;
        level = (closes ? row.front() : row.back()) % count;
      }
      cell += stride * row.emplace_back(level);
      stride *= count;
    }
    ++cells.values[cell];
  }
  return cells;
}

/// From generators written as in "ab bc", where a is the first variable.
inline Model model_of(int variable_count, std::string_view text) {
  std::vector<VariableSet> generators(1);
  for (const char letter : text) {
    if (letter == ' ') {
      generators.emplace_back();
    } else {
      generators.back().insert(letter - 'a');
    }
  }
  return Model(variable_count, std::move(generators));
}

inline Table example_table(const std::string& name) {
  return read_table(PRIMEJUMP_SOURCE_DIR "/configs/data/" + name + ".csv");
}

}  // namespace primejump::test
