#include "parameters/baselines.hpp"

#include <algorithm>
#include <cstddef>

#include "loglinear/support.hpp"
#include "prior/cells.hpp"

namespace primejump {

Baselines::Baselines(const Table& table, const NamedCell& chosen)
    : variables_(table.variables()),
      impossible_(table.holes().impossible),
      baselines_(variables_.size()) {
  constexpr const char* key = "parameters.baseline";
  for (const auto& [name, label] : chosen) {
    const int variable = find_variable(key, name, table);
    const int level = find_level(key, label, variables_[variable]);
    const auto first = variables_[variable].levels.begin();
    std::rotate(first, first + level, first + level + 1);
    baselines_[variable] = level;
  }
  for (CellPattern& pattern : impossible_) {
    for (auto& [variable, level] : pattern) {
      level = moved(variable, level);
    }
  }
}

int Baselines::moved(int variable, int level) const {
  if (level == baselines_[variable]) {
    return 0;
  }
  return level < baselines_[variable] ? level + 1 : level;
}

Margins Baselines::apply(const Margins& margins) const {
  Margins result = margins;
  if (margins.support) {
    result.support = std::make_shared<const Support>(margins.levels, impossible_);
  }
  result.of = [this, &margins](const VariableSet& variables) {
    std::vector<double> cells = margins.of(variables);
    std::ptrdiff_t stride = 1;
    for (const int variable : variables) {
      const std::ptrdiff_t block = stride * margins.levels[variable];
      const std::ptrdiff_t offset = stride * baselines_[variable];
      for (auto first = cells.begin(); offset > 0 && first != cells.end(); first += block) {
        std::rotate(first, first + offset, first + offset + stride);
      }
      stride = block;
    }
    return cells;
  };
  return result;
}

Table Baselines::apply(const Table& table) const {
  std::vector<std::vector<Table::Level>> columns(variables_.size());
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    columns[variable].resize(table.counts().size());
    std::ranges::transform(table.column(variable), columns[variable].begin(), [&](int level) {
      return static_cast<Table::Level>(moved(variable, level));
    });
  }
  return {variables_,
          std::move(columns),
          {table.counts().begin(), table.counts().end()},
          {},
          {.impossible = impossible_}};
}

}  // namespace primejump
