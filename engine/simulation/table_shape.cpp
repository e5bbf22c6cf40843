#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/simulation/simulate.hpp>
#include <primejump/table/gaps.hpp>

#include "text.hpp"

namespace primejump {
namespace {

constexpr double most_levels_in_all = 1e6;

void check_variable_count(std::int64_t count) {
  if (count < 1 || std::cmp_greater(count, Table::max_variables)) {
    throw SettingError("variables", fmt::format("{} is out of range. Give 1 to {} variables.",
                                                count, with_commas(Table::max_variables)));
  }
}

}  // namespace

TableShape shape_like(const Table& table) {
  const Gaps gaps = count_gaps(table);
  TableShape shape{.variables = table.variables(),
                   .margins = gaps.seen,
                   .cases = std::max<std::int64_t>(std::llround(gaps.cases), 1),
                   .notes = table.reading().notes};
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    for (double& count : shape.margins[variable]) {
      count /= std::max(gaps.cases - gaps.missing[variable], std::numeric_limits<double>::min());
    }
  }
  if (table.holes().hides_cases() || !table.holes().impossible.empty()) {
    shape.notes.emplace_back(
        "The margins are those of the values seen. The simulated table has no missing values, "
        "and no impossible or unobserved cells.");
  }
  return shape;
}

TableShape even_shape(std::vector<std::string> names, const std::vector<int>& levels,
                      std::int64_t cases) {
  check_variable_count(std::ssize(names));
  if (levels.size() != 1 && levels.size() != names.size()) {
    throw SettingError(
        "levels", fmt::format("there are {} numbers for {}. Give one for all, or one for each.",
                              levels.size(), counted(std::ssize(names), "variable")));
  }
  TableShape shape{.variables = {}, .margins = {}, .cases = cases};
  std::set<std::string> seen;
  double level_total = 0;
  for (std::size_t index = 0; std::string & name : names) {
    if (name.empty() || !seen.insert(name).second) {
      throw SettingError("variables", fmt::format("{} is empty or repeated. Give each variable a "
                                                  "name of its own.",
                                                  in_quotes(name)));
    }
    const int count = levels[index++ % levels.size()];
    level_total += count;
    if (count < 2 || std::cmp_greater(count, Table::max_levels) ||
        level_total > most_levels_in_all) {
      throw SettingError(
          "levels", fmt::format("{} is out of range. Give 2 to {}, and at most {} in all.", count,
                                with_commas(Table::max_levels), with_commas(most_levels_in_all)));
    }
    shape.variables.push_back({.name = std::move(name), .levels = {}});
    for (int level = 0; level < count; ++level) {
      shape.variables.back().levels.push_back(std::to_string(level));
    }
    shape.margins.emplace_back(count, 1.0 / count);
  }
  return shape;
}

std::vector<std::string> numbered_names(int count) {
  check_variable_count(count);
  std::vector<std::string> names(count);
  for (int number = 1; std::string & name : names) {
    name = fmt::format("x{}", number++);
  }
  return names;
}

}  // namespace primejump
