#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

class Support;

/// A table of pseudo-counts, known through its margins. They are positive, but for 0 in the
/// impossible cells.
struct Margins {
  /// By variable.
  std::vector<int> levels;
  /// Every cell of a margin; the level of its lowest-numbered variable changes fastest.
  std::function<std::vector<double>(const VariableSet&)> of;
  /// Null if every cell is possible.
  std::shared_ptr<const Support> support{};

  /// Support::ties_within, and so empty unless that margin has an impossible cell.
  [[nodiscard]] std::vector<VariableSet> ties(const VariableSet& variables) const;
  [[nodiscard]] bool has_zeros(const VariableSet& variables) const {
    return support && !ties(variables).empty();
  }
  /// Impossible cells included.
  [[nodiscard]] double cell_count(const VariableSet& variables) const;
  [[nodiscard]] std::vector<int> shape(const VariableSet& variables) const;
};

/// Of a margin. `levels` is indexed by variable.
[[nodiscard]] double count_cells(std::span<const int> levels, const VariableSet& variables);

/// The number of a cell of a margin, from a function that gives the level of each variable.
template <class LevelOf>
[[nodiscard]] std::size_t cell_number(const VariableSet& margin, std::span<const int> levels,
                                      LevelOf level_of) {
  std::size_t cell = 0;
  std::size_t stride = 1;
  for (const int variable : margin) {
    cell += stride * level_of(variable);
    stride *= levels[variable];
  }
  return cell;
}

/// `total` spread evenly over the cells.
[[nodiscard]] Margins uniform_margins(const std::vector<int>& levels, double total);

/// The margins of a table whose cells are all given.
[[nodiscard]] Margins dense_margins(const std::vector<int>& levels, std::vector<double> cells);

/// The part of the table in one cell of the margin of `fixed`, which its margins must leave out.
/// It refers to `whole`, and is only for margins without impossible cells.
[[nodiscard]] Margins slice_margins(const Margins& whole, const VariableSet& fixed, int cell);

/// For each cell of the margin of `whole`, the cell of the margin of `part` that it falls in.
[[nodiscard]] std::vector<int> margin_index(const std::vector<int>& levels,
                                            const VariableSet& whole, const VariableSet& part);

}  // namespace primejump
