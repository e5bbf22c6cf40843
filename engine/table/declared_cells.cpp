#include "table/declared_cells.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "table/messages.hpp"
#include "table/patterns.hpp"
#include "table/selection.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

int find_level(const Variable& variable, const std::string& name, const char* key) {
  const std::string text = tidy(name);
  const auto number = parse_number(text);
  auto found = std::ranges::find(variable.levels, text, tidy);
  if (found == variable.levels.end() && number && is_whole(*number)) {
    found = std::ranges::find(variable.levels, number,
                              [](const std::string& level) { return parse_number(level); });
  }
  if (found == variable.levels.end()) {
    throw SettingError(key, fmt::format("{} has no level {}. {} A level that no row has must be "
                                        "listed in data.levels.",
                                        in_quotes(variable.name), in_quotes(name),
                                        suggestion(name, variable.levels)));
  }
  return static_cast<int>(found - variable.levels.begin());
}

CellPattern find_pattern(const Sheet& sheet, std::span<const Variable> variables,
                         const NamedCell& cell, const char* key) {
  CellPattern pattern;
  for (const auto& [name, level] : cell) {
    const auto variable =
        std::ranges::find(variables, find_column(sheet, name, key).name, &Variable::name);
    if (variable == variables.end()) {
      throw SettingError(key, fmt::format("column {} is not a variable of the analysis. It must be "
                                          "in data.variables and have two or more levels, which "
                                          "data.levels can list.",
                                          in_quotes(name)));
    }
    pattern[static_cast<int>(variable - variables.begin())] = find_level(*variable, level, key);
  }
  return pattern;
}

}  // namespace

Holes find_declared_cells(const Sheet& sheet, std::span<const Variable> variables,
                          const ReadOptions& options) {
  Holes holes;
  holes.impossible.reserve(options.structural_zeros.size());
  for (const NamedCell& cell : options.structural_zeros) {
    holes.impossible.push_back(find_pattern(sheet, variables, cell, impossible_key));
  }
  if (options.unobserved) {
    holes.unobserved = find_pattern(sheet, variables, *options.unobserved, unobserved_key);
  }
  normalise_patterns(holes, variables);
  return holes;
}

void check_declared_cells(const Sheet& sheet, std::span<const Coding> codings, const Counts& counts,
                          const ReadOptions& options) {
  std::vector<Variable> variables(codings.size());
  std::ranges::transform(codings, variables.begin(), &Coding::variable);
  const Holes holes = find_declared_cells(sheet, variables, options);
  check_cells_remain(holes, variables);
  const BarredCells barred(holes, variables);
  const auto levels_in = [&](std::size_t row) {
    return [&codings, row](int variable) { return codings[variable].at(row); };
  };

  ShortList lines;
  std::size_t first = 0;
  for (std::size_t row = 0; row < sheet.row_count(); ++row) {
    if (counts.of_row[row] > 0 && barred.contain(levels_in(row))) {
      first = lines.empty() ? row : first;
      lines.add(std::to_string(sheet.lines[row]));
    }
  }
  if (!lines.empty()) {
    stop(sheet.file, sheet.lines[first],
         fmt::format(
             "this row is an observation in {}. Correct the row or the setting.{}",
             barred.describe(levels_in(first)),
             lines.size() > 1 ? fmt::format(" Such rows are at {}.", lines.text("line")) : ""));
  }

  ShortList absent;
  for (const std::size_t row : counts.absent_rows) {
    if (!barred.contain(levels_in(row))) {
      absent.add(
          fmt::format("line {} ({})", sheet.lines[row], in_quotes(counts.column->at(row).text)));
    }
  }
  if (!absent.empty()) {
    stop(
        sheet.file,
        fmt::format("column {} has no count at {}. Write 0 if such cases could have been seen "
                    "but were not. List cells that cannot occur in {}, and cells that exist but "
                    "were not counted in {}.",
                    in_quotes(counts.column->name), absent.text(), impossible_key, unobserved_key));
  }
}

}  // namespace primejump
