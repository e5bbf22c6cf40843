#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <primejump/table/read_table.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// The levels that a column's values stand for.
struct Coding {
  static constexpr Table::Level missing = Holes::missing;

  const SheetColumn* column = nullptr;
  std::vector<std::string> levels{};
  /// For each of the column's values, an index into `levels`, or `missing`.
  std::vector<Table::Level> level_of_value{};
  /// Whether data.levels gave the levels, in which case unseen ones stay.
  bool declared = false;

  [[nodiscard]] Table::Level at(std::size_t row) const {
    return level_of_value[column->codes[row]];
  }
  [[nodiscard]] bool has_gaps() const { return std::ranges::count(level_of_value, missing) > 0; }
  [[nodiscard]] Variable variable() const { return {.name = column->name, .levels = levels}; }
};

[[nodiscard]] Coding code_levels(const Sheet& sheet, const SheetColumn& column,
                                 const ReadOptions& options, Notes& notes);

}  // namespace primejump
