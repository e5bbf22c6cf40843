#pragma once

#include <span>
#include <vector>

#include "loglinear/design.hpp"

namespace primejump {

/// The dense table of some variables, the lowest-numbered changing fastest. It must have fewer
/// than 2^31 cells.
class Grid {
 public:
  Grid() = default;
  Grid(const VariableSet& variables, std::span<const int> levels) { assign(variables, levels); }

  /// `levels` is indexed by variable.
  void assign(const VariableSet& variables, std::span<const int> levels);

  [[nodiscard]] const VariableSet& variables() const { return variables_; }
  [[nodiscard]] std::span<const int> shape() const { return shape_; }
  [[nodiscard]] int cell_count() const { return strides_.back(); }
  [[nodiscard]] int position(int variable) const;
  [[nodiscard]] int stride(int variable) const { return strides_[position(variable)]; }

  /// The cell that has a parameter's levels and is otherwise at the baseline.
  [[nodiscard]] int cell_of(const Design& design, int parameter) const;
  /// The same for every parameter of a design on these variables.
  void list_parameter_cells(const Design& design, std::vector<int>& cells) const;
  /// The same for each cell of a margin, in the margin's order.
  void list_margin_cells(const VariableSet& margin, std::vector<int>& cells) const;
  /// For each cell, the cell of a margin that it falls in.
  void index_margin(const VariableSet& margin, std::vector<int>& index) const;

 private:
  VariableSet variables_;
  std::vector<int> numbers_;
  std::vector<int> shape_;
  // One more than there are variables: the last is the number of cells.
  std::vector<int> strides_{1};
};

}  // namespace primejump
