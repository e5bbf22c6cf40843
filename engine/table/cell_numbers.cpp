#include "table/cell_numbers.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {
namespace {

using Keys = std::vector<std::uint64_t>;

// Replaces each key by its position among the distinct keys, which it returns as first seen.
Keys renumber(Keys& keys) {
  constexpr auto vacant = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * keys.size()), vacant);
  const std::size_t mask = slots.size() - 1;
  Keys distinct;
  distinct.reserve(keys.size());
  for (auto& key : keys) {
    std::size_t slot = mix_bits(key) & mask;
    while (slots[slot] != vacant && distinct[slots[slot]] != key) {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == vacant) {
      slots[slot] = static_cast<std::uint32_t>(distinct.size());
      distinct.push_back(key);
    }
    key = slots[slot];
  }
  return distinct;
}

// Renumbers the keys from 0 without gaps, and returns how many differ.
std::size_t compress(Keys& keys, CellOrder order) {
  const Keys distinct = renumber(keys);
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
    if (bits_used + bits > std::numeric_limits<std::uint64_t>::digits) {
      const std::size_t cell_count = compress(keys, order);
      if (cell_count == row_count) {
        return {.of_row = std::move(keys), .cell_count = cell_count};
      }
      bits_used = static_cast<int>(std::bit_width(cell_count - 1));
    }
    for (std::size_t row = 0; row < row_count; ++row) {
      keys[row] = (keys[row] << bits) | column.levels[row];
    }
    bits_used += bits;
  }
  const std::size_t cell_count = compress(keys, order);
  return {.of_row = std::move(keys), .cell_count = cell_count};
}

}  // namespace primejump
