#include "table/tabulate.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "table/messages.hpp"

namespace primejump {
namespace {

bool has_missing_values(const Coding& coding) {
  return std::ranges::count(coding.level_of_value, Coding::missing) > 0;
}

std::vector<std::size_t> complete_rows(const Sheet& sheet, const std::vector<Coding>& codings,
                                       std::span<const double> counts, Missing missing,
                                       Notes& notes) {
  std::vector<const SheetColumn*> gap_in_row(sheet.row_count());
  ShortList columns;
  for (const Coding& coding : codings) {
    if (has_missing_values(coding)) {
      columns.add(in_quotes(coding.column->name));
      for (std::size_t row = 0; row < gap_in_row.size(); ++row) {
        gap_in_row[row] = coding.at(row) == Coding::missing ? coding.column : gap_in_row[row];
      }
    }
  }
  std::vector<std::size_t> rows;
  ShortList lines;
  double lost_cases = 0;
  for (std::size_t row = 0; row < gap_in_row.size(); ++row) {
    if (gap_in_row[row] == nullptr) {
      rows.push_back(row);
    } else {
      lines.add(fmt::format("{} ({})", sheet.lines[row], in_quotes(gap_in_row[row]->at(row).text)));
      lost_cases += counts[row];
    }
  }
  if (lines.empty()) {
    return rows;
  }
  const std::string gaps =
      fmt::format("{} with missing values in {}, at {}", counted(lines.size(), "row"),
                  columns.text("column"), lines.text("line"));
  if (rows.empty()) {
    stop(sheet.file, fmt::format("no row is complete; found {}. Leave the emptiest columns out "
                                 "of data.variables, and set data.missing: drop.",
                                 gaps));
  }
  if (missing != Missing::drop && lost_cases > 0) {
    stop(sheet.file, fmt::format("found {}. Missing values cannot be integrated out yet; set "
                                 "data.missing: drop to leave those rows out.",
                                 gaps));
  }
  notes.push_back(fmt::format("Dropped {}. Cases lost: {:.0f}.", gaps, lost_cases));
  return rows;
}

// Levels that came from dropped rows alone are not levels of the table.
void remove_absent_levels(Variable& variable, std::vector<Table::Level>& column, Notes& notes) {
  std::vector<bool> present(variable.levels.size());
  for (const Table::Level level : column) {
    present[level] = true;
  }
  std::vector<std::string> kept;
  std::vector<Table::Level> new_index(present.size());
  ShortList absent;
  for (std::size_t level = 0; level < present.size(); ++level) {
    new_index[level] = static_cast<Table::Level>(kept.size());
    if (present[level]) {
      kept.push_back(variable.levels[level]);
    } else {
      absent.add(in_quotes(variable.levels[level]));
    }
  }
  if (!absent.empty()) {
    notes.push_back(fmt::format("Set aside as seen only in dropped rows: {} of {}.",
                                absent.text("level"), in_quotes(variable.name)));
    variable.levels = std::move(kept);
    for (Table::Level& level : column) {
      level = new_index[level];
    }
  }
}

}  // namespace

Table tabulate(const Sheet& sheet, std::vector<Coding> codings, std::span<const double> counts,
               Missing missing, Reading reading) {
  // A column that will be set aside must not cost any rows. But one value and gaps may be ticks
  // and blanks, so that column stays to stop the run unless gaps are known to be missing values.
  ShortList constant;
  std::erase_if(codings, [&](const Coding& coding) {
    const bool unused =
        coding.levels.empty() || (coding.levels.size() == 1 && missing == Missing::drop);
    if (unused) {
      constant.add(in_quotes(coding.column->name));
    }
    return unused;
  });
  const auto rows = complete_rows(sheet, codings, counts, missing, reading.notes);
  reading.rows_read = std::ssize(sheet.lines);
  reading.rows_dropped = reading.rows_read - std::ssize(rows);

  std::vector<Variable> variables;
  std::vector<std::vector<Table::Level>> columns;
  for (const Coding& coding : codings) {
    Variable variable{.name = coding.column->name, .levels = coding.levels};
    std::vector<Table::Level> column(rows.size());
    std::ranges::transform(rows, column.begin(), [&](std::size_t row) { return coding.at(row); });
    if (!coding.declared && reading.rows_dropped > 0) {
      remove_absent_levels(variable, column, reading.notes);
    }
    if (variable.levels.size() < 2) {
      constant.add(in_quotes(variable.name));
    } else {
      variables.push_back(std::move(variable));
      columns.push_back(std::move(column));
    }
  }
  if (variables.empty()) {
    stop(sheet.file,
         "no variable has two or more levels, so there is nothing to "
         "model. Check data.variables and data.count.");
  }
  if (!constant.empty()) {
    reading.notes.push_back(
        fmt::format("Set aside as constant or empty: {}.", constant.text("column")));
  }
  std::vector<double> kept_counts(rows.size());
  std::ranges::transform(rows, kept_counts.begin(), [&](std::size_t row) { return counts[row]; });
  return {std::move(variables), std::move(columns), std::move(kept_counts), std::move(reading)};
}

}  // namespace primejump
