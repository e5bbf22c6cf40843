#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

/// Rows grouped by their levels on some variables.
struct CellNumbers {
  /// For each row, a number below `cell_count` that it shares with the rows that agree with it.
  std::vector<std::uint64_t> of_row;
  std::size_t cell_count = 0;

  /// The sum of the rows' counts in each cell.
  [[nodiscard]] std::vector<double> sum(std::span<const double> counts) const;
};

/// One column of level indices, all below `level_count`.
struct CodedColumn {
  std::span<const Table::Level> levels;
  std::size_t level_count = 0;
};

enum class CellOrder {
  first_seen,
  /// By level, the first column changing slowest.
  sorted
};

/// Numbers the combinations of levels that occur, however many are possible.
[[nodiscard]] CellNumbers number_cells(std::span<const CodedColumn> columns, std::size_t row_count,
                                       CellOrder order);

}  // namespace primejump
