#include "prior/cells.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <primejump/error.hpp>
#include <primejump/graphs/model.hpp>

#include "text.hpp"

namespace primejump {

std::vector<int> levels_of(const Table& data) {
  std::vector<int> levels(data.variables().size());
  std::ranges::transform(data.variables(), levels.begin(), [](const Variable& variable) {
    return static_cast<int>(variable.levels.size());
  });
  return levels;
}

VariableSet variables_of(const CellPattern& pattern) {
  VariableSet variables;
  for (const auto& [variable, level] : pattern) {
    variables.insert(variable);
  }
  return variables;
}

int find_variable(const char* key, const std::string& name, const Table& data) {
  const auto found = std::ranges::find(data.variables(), name, &Variable::name);
  if (found == data.variables().end()) {
    throw SettingError(key, fmt::format("the data have no variable {}. {}", in_quotes(name),
                                        suggestion(name, data.variable_names())));
  }
  return static_cast<int>(found - data.variables().begin());
}

int find_level(const char* key, const std::string& level, const Variable& variable) {
  const auto found = std::ranges::find(variable.levels, level);
  if (found == variable.levels.end()) {
    throw SettingError(
        key, fmt::format("{} has no level {} in the data. {} A level without cases goes in "
                         "data.levels.",
                         in_quotes(variable.name), in_quotes(level),
                         suggestion(level, variable.levels)));
  }
  return static_cast<int>(found - variable.levels.begin());
}

CellPattern find_cell(const char* key, const NamedCell& cell, const Table& data) {
  if (cell.empty()) {
    throw SettingError(key, "an item names no variable. Give some, as in 'of: [a, b]'.");
  }
  CellPattern pattern;
  for (const auto& [name, level] : cell) {
    const int index = find_variable(key, name, data);
    const Variable& variable = data.variables()[index];
    if (level.empty() && variable.levels.size() != 2) {
      throw SettingError(
          key, fmt::format("{} has {}, so say which is meant: 'of: {{{}: {}}}'.", in_quotes(name),
                           counted(variable.levels.size(), "level"), name, variable.levels.back()));
    }
    pattern[index] = level.empty() ? 1 : find_level(key, level, variable);
  }
  return pattern;
}

CellPattern find_parameter(const char* key, const NamedCell& cell, const Table& data) {
  CellPattern pattern = find_cell(key, cell, data);
  for (const auto& [variable, level] : pattern) {
    if (level == 0) {
      throw SettingError(key, fmt::format("{} is the baseline, with which the other levels are "
                                          "compared. Name another level, or reorder them in "
                                          "data.levels.",
                                          format_cell({{variable, level}}, data)));
    }
  }
  return pattern;
}

std::string format_cell(const CellPattern& pattern, const Table& data) {
  std::vector<std::string> parts;
  parts.reserve(pattern.size());
  for (const auto& [index, level] : pattern) {
    const Variable& variable = data.variables()[index];
    parts.push_back(fmt::format("{}={}", variable.name, variable.levels[level]));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

CellPattern pattern_of(int cell, const VariableSet& margin, std::span<const int> levels) {
  CellPattern pattern;
  for (const int variable : margin) {
    pattern[variable] = cell % levels[variable];
    cell /= levels[variable];
  }
  return pattern;
}

int cell_of(const CellPattern& pattern, const VariableSet& margin, std::span<const int> levels) {
  int cell = 0;
  int stride = 1;
  for (const int variable : margin) {
    const auto found = pattern.find(variable);
    cell += found == pattern.end() ? 0 : stride * found->second;
    stride *= levels[variable];
  }
  return cell;
}

std::vector<int> matching_cells(const CellPattern& pattern, const VariableSet& margin,
                                std::span<const int> levels) {
  std::vector<int> cells{cell_of(pattern, margin, levels)};
  int stride = 1;
  for (const int variable : margin) {
    if (!pattern.contains(variable)) {
      const std::size_t filled = cells.size();
      cells.resize(filled * levels[variable]);
      for (std::size_t index = filled; index < cells.size(); ++index) {
        cells[index] = cells[index - filled] + stride;
      }
    }
    stride *= levels[variable];
  }
  return cells;
}

std::vector<CellPattern> parameters_of(std::span<const VariableSet> generators,
                                       std::span<const int> levels) {
  std::vector<int> raised(levels.size());
  std::ranges::transform(levels, raised.begin(), [](int count) { return count - 1; });
  std::vector<CellPattern> parameters;
  for (const VariableSet& term : terms_of(generators)) {
    int count = 1;
    std::ranges::for_each(term, [&](int variable) { count *= raised[variable]; });
    for (int cell = 0; cell < count; ++cell) {
      for (auto& [variable, level] : parameters.emplace_back(pattern_of(cell, term, raised))) {
        ++level;
      }
    }
  }
  return parameters;
}

std::vector<Corner> corners_of(const CellPattern& parameter) {
  std::vector<Corner> corners{{.cell = parameter}};
  for (const auto& [variable, level] : parameter) {
    const std::size_t filled = corners.size();
    corners.resize(2 * filled);
    for (std::size_t index = 0; index < filled; ++index) {
      Corner& opposite = corners[filled + index];
      opposite = {.cell = corners[index].cell, .sign = -corners[index].sign};
      opposite.cell[variable] = 0;
    }
  }
  return corners;
}

VariableSet closure_of(VariableSet variables, std::span<const VariableSet> links) {
  for (int size = -1; size != variables.size();) {
    size = variables.size();
    for (const VariableSet& link : links) {
      if (link.intersects(variables)) {
        variables |= link;
      }
    }
  }
  return variables;
}

std::vector<VariableSet> zero_links(const Table& data) {
  std::vector<VariableSet> links(data.holes().impossible.size());
  std::ranges::transform(data.holes().impossible, links.begin(), variables_of);
  return links;
}

}  // namespace primejump
