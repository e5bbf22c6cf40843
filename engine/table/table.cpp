#include <primejump/table/table.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "table/cell_numbers.hpp"
#include "table/coded_rows.hpp"
#include "table/counting_kernels.hpp"
#include "table/messages.hpp"
#include "table/patterns.hpp"

namespace primejump {
namespace {

using Column = std::vector<Table::Level>;

const std::string* first_repeat(const std::vector<std::string>& words) {
  std::set<std::string_view> seen;
  const auto repeat =
      std::ranges::find_if(words, [&](const auto& word) { return !seen.insert(word).second; });
  return repeat == words.end() ? nullptr : &*repeat;
}

void check_variable(const Variable& variable, const Column& column, std::size_t row_count,
                    const Reading& reading) {
  const std::size_t level_count = variable.levels.size();
  if (variable.name.empty()) {
    stop(reading.file, "a variable has no name.");
  }
  if (level_count == 0 || level_count > Table::max_levels) {
    stop(reading.file, fmt::format("variable '{}' has {} levels; it must have from 1 to {}.",
                                   variable.name, level_count, Table::max_levels));
  }
  if (const auto* level = first_repeat(variable.levels)) {
    stop(reading.file,
         fmt::format("variable '{}' has the level '{}' twice.", variable.name, *level));
  }
  if (column.size() != row_count) {
    stop(reading.file, fmt::format("variable '{}' has {} values, but there are {} counts.",
                                   variable.name, column.size(), row_count));
  }
  const auto is_unknown = [&](auto level) {
    return level >= level_count && level != Holes::missing;
  };
  if (const auto unknown = std::ranges::find_if(column, is_unknown); unknown != column.end()) {
    stop(reading.file, fmt::format("variable '{}' has {} levels, so it cannot take level index {}.",
                                   variable.name, level_count, *unknown));
  }
}

void check_counts(const std::vector<double>& counts, const Reading& reading) {
  for (const double count : counts) {
    if (!std::isfinite(count) || count < 0) {
      stop(reading.file,
           fmt::format("a count is {}; counts must be finite and not negative.", count));
    }
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  if (total == 0) {
    stop(reading.file, "there are no cases. At least one row must have a positive count.");
  }
  if (total > Table::max_total) {
    stop(reading.file,
         fmt::format("the counts add up to {}, and the limit is {:g} cases. Check that "
                     "they are numbers of cases.",
                     total, Table::max_total));
  }
}

void check_gappy_rows(const Holes& holes, const std::vector<Variable>& variables,
                      const Reading& reading) {
  if ((holes.has_gaps() || !holes.gappy_columns.empty()) &&
      holes.gappy_columns.size() != variables.size()) {
    stop(reading.file, fmt::format("there are {} variables but {} columns of incomplete rows.",
                                   variables.size(), holes.gappy_columns.size()));
  }
  for (std::size_t variable = 0; variable < holes.gappy_columns.size(); ++variable) {
    check_variable(variables[variable], holes.gappy_columns[variable], holes.gappy_counts.size(),
                   reading);
  }
}

void check_none_barred(const CodedRows& rows, const BarredCells& barred, const Reading& reading) {
  for (std::size_t row = 0; row < rows.counts.size(); ++row) {
    const RowLevels levels = [&rows, row](int variable) { return rows.columns[variable][row]; };
    if (rows.counts[row] > 0 && barred.contain(levels)) {
      stop(reading.file,
           fmt::format("row {} is an observation in {}. Correct the row or the setting.", row + 1,
                       barred.describe(levels)));
    }
  }
}

// A case without any value says nothing, unless the number of cases is itself in question.
void drop_empty_cases(CodedRows& rows) {
  for (std::size_t row = 0; const std::size_t gaps : rows.gaps()) {
    rows.counts[row] = gaps == rows.columns.size() ? 0 : rows.counts[row];
    ++row;
  }
}

std::vector<CodedColumn> coded_columns(const Table& table, const VariableSet& variables) {
  std::vector<CodedColumn> columns;
  columns.reserve(variables.size());
  for (const int variable : variables) {
    columns.push_back({.levels = table.column(variable),
                       .level_count = table.variables()[variable].levels.size()});
  }
  return columns;
}

}  // namespace

Table::Table(std::vector<Variable> variables, std::vector<std::vector<Level>> columns,
             std::vector<double> counts, Reading reading, Holes holes)
    : variables_(std::move(variables)),
      columns_(std::move(columns)),
      counts_(std::move(counts)),
      reading_(std::move(reading)),
      holes_(std::move(holes)) {
  check_variables();
  check_gappy_rows(holes_, variables_, reading_);
  normalise_patterns(holes_, variables_);
  check_cells_remain(holes_, variables_);
  merge_rows();
}

void Table::check_variables() const {
  if (variables_.size() > max_variables) {
    stop(reading_.file, fmt::format("there are {} variables, and the limit is {}.",
                                    variables_.size(), max_variables));
  }
  if (columns_.size() != variables_.size()) {
    stop(reading_.file,
         fmt::format("there are {} variables but {} columns.", variables_.size(), columns_.size()));
  }
  const auto names = variable_names();
  if (const auto* name = first_repeat(names)) {
    stop(reading_.file, fmt::format("two variables are called '{}'.", *name));
  }
  for (std::size_t variable = 0; variable < variables_.size(); ++variable) {
    check_variable(variables_[variable], columns_[variable], counts_.size(), reading_);
  }
  if (std::ranges::none_of(variables_, [](const auto& each) { return each.levels.size() > 1; })) {
    stop(reading_.file, "no variable has two or more levels, so there is nothing to model.");
  }
}

// Either kind of row may have been given in either place.
void Table::merge_rows() {
  CodedRows rows{.columns = std::move(columns_), .counts = std::move(counts_)};
  rows.append(
      {.columns = std::move(holes_.gappy_columns), .counts = std::move(holes_.gappy_counts)});
  check_counts(rows.counts, reading_);
  check_none_barred(rows, BarredCells(holes_, variables_), reading_);
  CodedRows incomplete = rows.extract_incomplete();
  if (!holes_.unobserved) {
    drop_empty_cases(incomplete);
  }
  rows.merge(variables_);
  incomplete.merge(variables_);
  if (incomplete.counts.empty()) {
    incomplete.columns.clear();
    check_counts(rows.counts, reading_);
  }
  total_ = std::accumulate(rows.counts.begin(), rows.counts.end(), 0.0);
  columns_ = std::move(rows.columns);
  counts_ = std::move(rows.counts);
  holes_.gappy_columns = std::move(incomplete.columns);
  holes_.gappy_counts = std::move(incomplete.counts);
}

std::vector<std::string> Table::variable_names() const {
  std::vector<std::string> names(variables_.size());
  std::ranges::transform(variables_, names.begin(), &Variable::name);
  return names;
}

double Table::cell_count(const VariableSet& margin) const {
  double cells = 1;
  for (const int variable : margin) {
    cells *= static_cast<double>(variables_[variable].levels.size());
  }
  return cells;
}

std::vector<double> Table::margin(const VariableSet& margin) const {
  const double cells = cell_count(margin);
  if (cells > max_margin_cells) {
    throw std::length_error(fmt::format("a margin of {} cells is too large to list", cells));
  }
  std::vector<double> sums(static_cast<std::size_t>(cells));
  tally_rows(coded_columns(*this, margin), counts_, sums);
  return sums;
}

std::vector<double> Table::occupied_margin(const VariableSet& margin) const {
  // Up to about here, scanning empty cells costs less than hashing the occupied ones.
  const double dense_limit = std::min(4.0 * static_cast<double>(counts_.size()), max_margin_cells);
  if (cell_count(margin) <= dense_limit) {
    std::vector<double> sums = this->margin(margin);
    std::erase(sums, 0.0);
    return sums;
  }
  return number_cells(coded_columns(*this, margin), counts_.size(), CellOrder::first_seen)
      .sum(counts_);
}

}  // namespace primejump
