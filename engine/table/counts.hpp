#pragma once

#include <vector>

#include "table/sheet.hpp"

namespace primejump {

struct Counts {
  /// Null when a row is a case.
  const SheetColumn* column = nullptr;
  std::vector<double> of_row{};
  /// The rows that have no count, and stand at 0.
  std::vector<std::size_t> absent_rows{};
};

/// Stops unless all counts are numbers that can be read one way, and whole ones unless they are
/// weights.
[[nodiscard]] Counts parse_counts(const Sheet& sheet, const SheetColumn& column, bool are_weights);

}  // namespace primejump
