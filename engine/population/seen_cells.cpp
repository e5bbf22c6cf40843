#include "population/seen_cells.hpp"

#include <algorithm>

#include "numerics/multinomial.hpp"
#include "numerics/table_kernels.hpp"
#include "prior/cells.hpp"

namespace primejump {

void CellChoice::scatter(std::span<const double> log_probabilities, Random& random,
                         const std::function<void(int, double)>& take) const {
  std::vector<double> weights(cells.size());
  std::ranges::transform(cells, weights.begin(), [&](int cell) { return log_probabilities[cell]; });
  exponentiate_scaled(weights);
  // The last share takes what rounding leaves over, so it must be a possible one.
  while (weights.back() < 1e-200) {
    weights.pop_back();
  }
  draw_multinomial(cases, weights, random,
                   [&](std::size_t index, double count) { take(cells[index], count); });
}

SeenCells::SeenCells(const Table& table)
    : grid_(VariableSet::first(table.variable_count()), levels_of(table)) {
  if (const std::optional<CellPattern>& pattern = table.holes().unobserved) {
    std::vector<Table::Level> row(table.variable_count(), Holes::missing);
    for (const auto& [variable, level] : *pattern) {
      row[variable] = static_cast<Table::Level>(level);
    }
    unobserved_ = cells_of(row);
  }
}

std::vector<int> SeenCells::cells_of(std::span<const Table::Level> row) const {
  int corner = 0;
  VariableSet gaps;
  for (const int variable : grid_.variables()) {
    if (row[variable] == Holes::missing) {
      gaps.insert(variable);
    } else {
      corner += row[variable] * grid_.stride(variable);
    }
  }
  std::vector<int> cells;
  grid_.list_margin_cells(gaps, cells);
  std::ranges::for_each(cells, [=](int& cell) { cell += corner; });
  std::erase_if(cells, [&](int cell) { return std::ranges::binary_search(unobserved_, cell); });
  return cells;
}

std::vector<Table::Level> row_of(std::span<const std::vector<Table::Level>> columns,
                                 std::size_t row) {
  std::vector<Table::Level> levels(columns.size());
  std::ranges::transform(columns, levels.begin(), [=](const auto& column) { return column[row]; });
  return levels;
}

}  // namespace primejump
