#pragma once

#include <optional>
#include <span>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

/// A number of at least 0 for each cell of a margin, the lowest-numbered variable changing fastest.
struct Factor {
  VariableSet variables;
  std::vector<double> values;
};

/// The distribution on a table's cells that is in proportion to a product of factors. Margins come
/// from summing variables out one at a time, so the factors can span any number of them. Safe to
/// use from several threads.
class ProductTable {
 public:
  /// The largest table that it lists on the way to a margin, unless a factor is larger.
  static constexpr double most_cells = 1 << 22;

  /// Nothing if the product is 0 in every cell, or the factors are too entangled to sum.
  [[nodiscard]] static std::optional<ProductTable> of(std::vector<int> levels,
                                                      std::vector<Factor> factors);

  /// Those of the factors. All others are uniform, and independent of the rest.
  [[nodiscard]] const VariableSet& variables() const { return variables_; }
  /// Of the product of the factors, over all cells. It can underflow.
  [[nodiscard]] double mean() const { return mean_; }
  /// The cells of a margin of a table whose total is `total`.
  [[nodiscard]] std::vector<double> margin(const VariableSet& margin, double total = 1) const;
  /// For each of some occupied cells of `table`, the log of how many times as probable its cell of
  /// the margin is as under the uniform distribution. The margin can be of any size.
  [[nodiscard]] std::vector<double> log_lifts(const VariableSet& margin, const Table& table,
                                              std::span<const std::size_t> rows) const;
  /// The cells of the factors that a margin depends on.
  [[nodiscard]] double cells_near(const VariableSet& margin) const;

 private:
  /// Factors that are joined by their variables, and whose product has mean 1.
  struct Group {
    VariableSet variables;
    std::vector<Factor> factors;
    double cells = 0;
  };

  ProductTable() = default;

  [[nodiscard]] std::vector<Factor> factors_near(const VariableSet& margin) const;
  [[nodiscard]] double lift_given(const VariableSet& margin, std::span<const int> cell) const;

  std::vector<int> levels_;
  VariableSet variables_;
  std::vector<Group> groups_;
  // The variables of the factors, in the order in which they are summed out.
  std::vector<int> order_;
  double mean_ = 1;
  double most_cells_ = most_cells;
};

}  // namespace primejump
