#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// For each cell of a table on `whole`, its cell in the margin on `part`. In both, the
/// lowest-numbered variable changes fastest.
inline std::vector<std::uint32_t> margin_cells(const VariableSet& whole, const VariableSet& part,
                                               std::span<const int> levels) {
  std::vector<std::uint32_t> cells{0};
  std::uint32_t stride = 1;
  for (const int variable : whole) {
    const std::size_t block = cells.size();
    const bool is_kept = part.contains(variable);
    cells.resize(block * levels[variable]);
    for (std::size_t cell = block; cell < cells.size(); ++cell) {
      cells[cell] = cells[cell - block] + (is_kept ? stride : 0);
    }
    stride *= is_kept ? levels[variable] : 1;
  }
  return cells;
}

/// The margin that margin_cells() describes.
inline std::vector<double> sum_into(std::span<const std::uint32_t> cells,
                                    std::span<const double> table) {
  std::vector<double> sums(cells.back() + 1);
  for (std::size_t cell = 0; cell < table.size(); ++cell) {
    sums[cells[cell]] += table[cell];
  }
  return sums;
}

}  // namespace primejump
