#include "table/tabulate.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "table/declared_cells.hpp"
#include "table/messages.hpp"

namespace primejump {
namespace {

// Whether an incomplete row stays. One without any value says nothing about the variables, but it
// is still one of the cases that were seen of a population.
bool is_worth_keeping(bool has_values, double count, const ReadOptions& options) {
  return options.missing == Missing::integrate && count > 0 && (has_values || options.unobserved);
}

std::vector<std::size_t> usable_rows(const Sheet& sheet, const std::vector<Coding>& codings,
                                     std::span<const double> counts, const ReadOptions& options,
                                     Notes& notes) {
  std::vector<const SheetColumn*> gap_in_row(sheet.row_count());
  std::vector<std::size_t> gap_counts(sheet.row_count());
  ShortList columns;
  for (const Coding& coding : codings) {
    if (!coding.has_gaps()) {
      continue;
    }
    columns.add(in_quotes(coding.column->name));
    for (std::size_t row = 0; row < gap_in_row.size(); ++row) {
      if (coding.at(row) == Coding::missing) {
        gap_in_row[row] = coding.column;
        ++gap_counts[row];
      }
    }
  }
  std::vector<std::size_t> rows;
  ShortList lines;
  double lost_cases = 0;
  for (std::size_t row = 0; row < gap_in_row.size(); ++row) {
    if (gap_counts[row] > 0 && options.allows_fractions && counts[row] > 0) {
      stop(sheet.file, sheet.lines[row],
           fmt::format("column {} has no level. Each weight belongs to one cell, so give them all.",
                       in_quotes(gap_in_row[row]->name)));
    }
    if (gap_counts[row] == 0 ||
        is_worth_keeping(gap_counts[row] < codings.size(), counts[row], options)) {
      rows.push_back(row);
    } else {
      lines.add(fmt::format("{} ({})", sheet.lines[row], in_quotes(gap_in_row[row]->at(row).text)));
      lost_cases += counts[row];
    }
  }
  if (lines.empty()) {
    return rows;
  }
  const std::string gaps = fmt::format(
      "{} with {}, at {}", counted(lines.size(), "row"),
      options.missing == Missing::drop ? fmt::format("missing values in {}", columns.text("column"))
                                       : "no values, or with gaps and no cases",
      lines.text("line"));
  if (rows.empty()) {
    stop(sheet.file, fmt::format("no row is left; found {}. Leave the emptiest columns out of "
                                 "data.variables, or keep the rows with data.missing: integrate.",
                                 gaps));
  }
  notes.push_back(fmt::format("Dropped {}. Cases lost: {:.0f}.", gaps, lost_cases));
  return rows;
}

// Levels that came from dropped rows alone are not levels of the table.
void remove_absent_levels(Variable& variable, std::vector<Table::Level>& column, Notes& notes) {
  std::vector<bool> present(variable.levels.size());
  for (const Table::Level level : column) {
    if (level != Coding::missing) {
      present[level] = true;
    }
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
      level = level == Coding::missing ? level : new_index[level];
    }
  }
}

}  // namespace

Table tabulate(const Sheet& sheet, std::vector<Coding> codings, std::span<const double> counts,
               const ReadOptions& options, Reading reading) {
  // A column that will be set aside must not cost any rows, nor make them incomplete.
  ShortList constant;
  std::erase_if(codings, [&](const Coding& coding) {
    const bool unused = coding.levels.size() < 2 ||
                        std::ranges::all_of(coding.column->values, &SheetValue::missing);
    if (unused) {
      constant.add(in_quotes(coding.column->name));
    }
    return unused;
  });
  const auto rows = usable_rows(sheet, codings, counts, options, reading.notes);
  reading.rows_read = std::ssize(sheet.lines);
  reading.rows_dropped = reading.rows_read - std::ssize(rows);

  std::vector<Variable> variables;
  std::vector<std::vector<Table::Level>> columns;
  for (const Coding& coding : codings) {
    Variable variable = coding.variable();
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
  Holes holes = find_declared_cells(sheet, variables, options);
  return {std::move(variables), std::move(columns), std::move(kept_counts), std::move(reading),
          std::move(holes)};
}

}  // namespace primejump
