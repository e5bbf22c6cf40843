#include "table/coded_rows.hpp"

#include <algorithm>

#include "table/cell_numbers.hpp"

namespace primejump {
namespace {

template <class Value>
std::vector<Value> pick(const std::vector<Value>& values, const std::vector<std::size_t>& rows) {
  std::vector<Value> picked(rows.size());
  std::ranges::transform(rows, picked.begin(), [&](std::size_t row) { return values[row]; });
  return picked;
}

}  // namespace

void CodedRows::append(const CodedRows& more) {
  for (std::size_t variable = 0; variable < more.columns.size(); ++variable) {
    const auto& column = more.columns[variable];
    columns[variable].insert(columns[variable].end(), column.begin(), column.end());
  }
  counts.insert(counts.end(), more.counts.begin(), more.counts.end());
}

std::vector<std::size_t> CodedRows::gaps() const {
  std::vector<std::size_t> gaps(counts.size());
  for (const auto& column : columns) {
    for (std::size_t row = 0; row < gaps.size(); ++row) {
      gaps[row] += column[row] == Holes::missing ? 1 : 0;
    }
  }
  return gaps;
}

void CodedRows::keep(const std::vector<std::size_t>& rows) {
  for (auto& column : columns) {
    column = pick(column, rows);
  }
  counts = pick(counts, rows);
}

CodedRows CodedRows::extract_incomplete() {
  std::vector<std::size_t> complete;
  std::vector<std::size_t> incomplete;
  for (std::size_t row = 0; const std::size_t missing : gaps()) {
    (missing == 0 ? complete : incomplete).push_back(row++);
  }
  if (incomplete.empty()) {
    return {};
  }
  CodedRows extracted = *this;
  extracted.keep(incomplete);
  keep(complete);
  return extracted;
}

void CodedRows::merge(std::span<const Variable> variables) {
  // While rows are numbered, a missing value is one more level.
  std::vector<CodedColumn> coded;
  coded.reserve(columns.size());
  for (std::size_t variable = 0; variable < columns.size(); ++variable) {
    const auto extra = static_cast<Table::Level>(variables[variable].levels.size());
    const bool has_gaps = std::ranges::count(columns[variable], Holes::missing) > 0;
    std::ranges::replace(columns[variable], Holes::missing, extra);
    coded.push_back({.levels = columns[variable], .level_count = extra + (has_gaps ? 1U : 0U)});
  }
  const auto cells = number_cells(coded, counts.size(), CellOrder::sorted);
  const std::vector<double> sums = cells.sum(counts);
  std::vector<std::size_t> row_of_cell(cells.cell_count);
  for (std::size_t row = 0; row < counts.size(); ++row) {
    row_of_cell[cells.of_row[row]] = row;
    counts[row] = sums[cells.of_row[row]];
  }
  std::erase_if(row_of_cell, [&](std::size_t row) { return counts[row] == 0; });
  keep(row_of_cell);
  for (std::size_t variable = 0; variable < columns.size(); ++variable) {
    const auto extra = static_cast<Table::Level>(variables[variable].levels.size());
    std::ranges::replace(columns[variable], extra, Holes::missing);
  }
}

}  // namespace primejump
