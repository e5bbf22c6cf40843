#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <primejump/table/read_table.hpp>

namespace primejump {

/// For each row, an index into `labels`, or a negative number for a missing value.
struct Coded {
  std::vector<std::string> labels{};
  std::vector<std::int32_t> codes{};
  /// As in an R factor, the labels set the order, baseline and unseen levels, unless data.levels
  /// does. Otherwise the levels are those that occur, sorted as a file's are.
  bool labels_are_levels = true;
};

/// A column of a data frame. Empty text and NaN are missing, but the text "NA" is a level.
struct Column {
  std::string name;
  std::variant<std::vector<std::string>, std::vector<double>, Coded> values;
};

/// read_table for columns in memory, with one row per case, or per cell with a column of counts.
/// A "line" in a message is a row, counted from 1. Throws InputError.
[[nodiscard]] Table make_table(std::span<const Column> columns, const ReadOptions& options = {});

}  // namespace primejump
