#pragma once

#include <functional>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// A table of positive pseudo-counts, known through its margins.
struct Margins {
  /// By variable.
  std::vector<int> levels;
  /// Every cell of a margin; the level of its lowest-numbered variable changes fastest.
  std::function<std::vector<double>(const VariableSet&)> of;

  [[nodiscard]] double cell_count(const VariableSet& variables) const;
  [[nodiscard]] std::vector<int> shape(const VariableSet& variables) const;
};

/// Of a margin. `levels` is indexed by variable.
[[nodiscard]] double count_cells(std::span<const int> levels, const VariableSet& variables);

/// `total` spread evenly over the cells.
[[nodiscard]] Margins uniform_margins(const std::vector<int>& levels, double total);

/// The margins of a table whose cells are all given.
[[nodiscard]] Margins dense_margins(const std::vector<int>& levels, std::vector<double> cells);

/// The part of the table in one cell of the margin of `fixed`, which its margins must leave out.
/// It refers to `whole`.
[[nodiscard]] Margins slice_margins(const Margins& whole, const VariableSet& fixed, int cell);

/// For each cell of the margin of `whole`, the cell of the margin of `part` that it falls in.
[[nodiscard]] std::vector<int> margin_index(const std::vector<int>& levels,
                                            const VariableSet& whole, const VariableSet& part);

}  // namespace primejump
