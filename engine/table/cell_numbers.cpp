#include "table/cell_numbers.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "table/numbering.hpp"

namespace primejump {
namespace {

using Keys = std::vector<std::uint64_t>;

// Renumbers the keys from 0 without gaps, and returns how many differ.
std::size_t compress(Keys& keys, CellOrder order) {
  Numbering<std::uint64_t> numbering(keys.size());
  for (auto& key : keys) {
    key = numbering.number(key);
  }
  const Keys& distinct = numbering.keys();
  if (order == CellOrder::sorted) {
    std::vector<std::pair<std::uint64_t, std::size_t>> sorted(distinct.size());
    for (std::size_t cell = 0; cell < distinct.size(); ++cell) {
      sorted[cell] = {distinct[cell], cell};
    }
    std::ranges::sort(sorted);
    Keys ranks(sorted.size());
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
      ranks[sorted[rank].second] = rank;
    }
    for (auto& key : keys) {
      key = ranks[key];
    }
  }
  return distinct.size();
}

}  // namespace

std::vector<double> CellNumbers::sum(std::span<const double> counts) const {
  std::vector<double> sums(cell_count);
  for (std::size_t row = 0; row < of_row.size(); ++row) {
    sums[of_row[row]] += counts[row];
  }
  return sums;
}

CellNumbers number_cells(std::span<const CodedColumn> columns, std::size_t row_count,
                         CellOrder order) {
  Keys keys(row_count);
  int bits_used = 0;
  for (const CodedColumn& column : columns) {
    const auto bits = static_cast<int>(std::bit_width(column.level_count - 1));
    const std::uint64_t width = std::bit_ceil(column.level_count);
    if (bits_used + bits > std::numeric_limits<std::uint64_t>::digits) {
      const std::size_t cell_count = compress(keys, order);
      if (cell_count == row_count) {
        return {.of_row = std::move(keys), .cell_count = cell_count};
      }
      bits_used = static_cast<int>(std::bit_width(cell_count - 1));
    }
    for (std::size_t row = 0; row < row_count; ++row) {
      keys[row] = (keys[row] * width) | column.levels[row];
    }
    bits_used += bits;
  }
  const std::size_t cell_count = compress(keys, order);
  return {.of_row = std::move(keys), .cell_count = cell_count};
}

}  // namespace primejump
