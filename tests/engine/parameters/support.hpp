#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <primejump/io/analysis.hpp>

#include "engine/evidence/tables.hpp"
#include "parameters/summaries.hpp"

namespace primejump::test {

/// The one with these variables and levels; without levels, the first.
inline const Contrast& contrast_of(const std::vector<Contrast>& contrasts,
                                   const VariableSet& variables,
                                   const std::vector<int>& levels = {}) {
  const auto found = std::ranges::find_if(contrasts, [&](const Contrast& contrast) {
    return contrast.variables == variables && (levels.empty() || contrast.levels == levels);
  });
  if (found == contrasts.end()) {
    throw std::out_of_range("no such contrast");
  }
  return *found;
}

inline Analysis example_analysis(const std::string& name,
                                 const std::vector<std::string>& settings = {}) {
  return Analysis(load_config(PRIMEJUMP_SOURCE_DIR "/configs/data/" + name + ".csv", settings));
}

/// The message of the InputError that the action throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    std::ignore = action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline Margins margins_of(const Cells& cells) { return dense_margins(cells.levels, cells.values); }

inline Cells cells_of(const Table& table) {
  std::vector<int> levels;
  for (const Variable& variable : table.variables()) {
    levels.push_back(static_cast<int>(variable.levels.size()));
  }
  Cells cells(levels);
  cells.values = table.margin(VariableSet::first(table.variable_count()));
  return cells;
}

/// The probability of every cell, by adding up the parameters that apply to it.
inline Cells probabilities_of(const ParameterDraws& draws, const ParameterDraws::Draw& draw) {
  Cells cells(*draws.levels);
  const auto parameters = draws.design.parameters();
  const std::vector<int>& numbers = draws.families[draw.family].numbers;
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    double sum = 0;
    for (std::size_t place = 0; place < numbers.size(); ++place) {
      int part = numbers[place];
      while (part != 0 &&
             cells.level(cell, parameters[part].last.variable) == parameters[part].last.level) {
        part = parameters[part].parent;
      }
      sum += part == 0 ? draw.values[place] : 0;
    }
    cells.values[cell] = std::exp(sum);
  }
  return cells;
}

}  // namespace primejump::test
