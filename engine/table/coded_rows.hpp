#pragma once

#include <span>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

/// Rows of levels, which may be Holes::missing, held by variable, and the cases of each row.
struct CodedRows {
  std::vector<std::vector<Table::Level>> columns;
  std::vector<double> counts;

  void append(const CodedRows& more);
  /// The number of missing values in each row.
  [[nodiscard]] std::vector<std::size_t> gaps() const;
  /// Moves the rows that have a missing value to the result.
  [[nodiscard]] CodedRows extract_incomplete();
  /// Sums equal rows, drops empty ones, and sorts the rest by level: the first variable slowest,
  /// and a missing value last.
  void merge(std::span<const Variable> variables);
  void keep(const std::vector<std::size_t>& rows);
};

}  // namespace primejump
