#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// Where the terms and baseline-coded parameters of a generating class lie in the dense table of
/// its variables. It stands in for the design matrix, which is never formed. The table must have
/// fewer than 2^31 cells. One object serves many classes without allocating.
class Design {
 public:
  /// A set of the class's variables, which are renumbered from 0.
  using Mask = std::uint32_t;

  struct Term {
    Mask mask = 0;
    VariableSet variables;
    /// 1 minus the sum over the terms that strictly contain this one. In a decomposable class:
    /// 1 for a clique, minus the multiplicity for a separator, otherwise 0.
    int counting_number = 0;
    bool is_generator = false;
  };

  /// Lists the terms, which is enough for all but parameter_cells() and list_products().
  void assign_terms(std::span<const VariableSet> generators, std::span<const int> all_levels);
  void place_parameters();

  [[nodiscard]] std::span<const int> levels() const { return levels_; }
  [[nodiscard]] const VariableSet& variables() const { return variables_; }
  [[nodiscard]] int cell_count() const { return strides_.back(); }
  /// The empty term first, and each term after its subsets.
  [[nodiscard]] std::span<const Term> terms() const { return terms_; }
  /// The intercept included.
  [[nodiscard]] int parameter_count() const { return parameter_count_; }
  /// For each parameter, the cell that has its levels and is otherwise at the baseline.
  [[nodiscard]] std::span<const int> parameter_cells() const { return parameter_cells_; }

  /// The same cell for each cell of a margin, in the margin's order.
  void list_margin_cells(Mask margin, std::vector<int>& cells) const {
    list_cells(margin, 0, cells);
  }
  /// For the lower triangle of pairs of parameters, column by column: the cell whose moment is the
  /// mean of their product, or cell_count() where the product is always 0.
  void list_products(std::vector<int>& cells) const;

 private:
  void list_cells(Mask mask, int first_level, std::vector<int>& cells) const;
  void count_terms();

  VariableSet variables_;
  std::vector<int> numbers_;
  std::vector<int> levels_;
  // One more than there are variables: the last is the number of cells.
  std::vector<int> strides_;
  std::vector<Term> terms_;
  int parameter_count_ = 0;
  std::vector<int> parameter_cells_;
  std::vector<Mask> parameter_masks_;
  std::vector<Mask> masks_;
  std::vector<int> counts_;
  std::vector<int> block_;
};

}  // namespace primejump
