#pragma once

#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

/// What was seen of a table's cases, complete or not.
struct Gaps {
  double cases = 0;
  double incomplete_cases = 0;
  double missing_values = 0;
  /// By variable: the cases seen at each level, and those that lack a value.
  std::vector<std::vector<double>> seen{};
  std::vector<double> missing{};
};

[[nodiscard]] Gaps count_gaps(const Table& table);

}  // namespace primejump
