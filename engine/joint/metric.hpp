#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "loglinear/grid.hpp"
#include "numerics/simd.hpp"

namespace primejump {

/// A value for each cell of the joint table, padded to whole batches.
using CellValues = AlignedVector<double>;

/// The inner product of tables of log means that weighs each cell by about its posterior count.
/// Under it the parameters of any plausible model are nearly uncorrelated once they are orthogonal.
class Metric {
 public:
  /// The grid must outlive this. A weight is 0 exactly where a cell is impossible.
  Metric(const Grid& grid, CellValues weights);

  [[nodiscard]] const Grid& grid() const { return *grid_; }
  [[nodiscard]] const CellValues& weights() const { return weights_; }

  /// Appends the parameters of these terms and their subsets that are not yet listed, each as the
  /// cell that has its levels and is otherwise at the baseline.
  void list_parameters(std::span<const VariableSet> terms, std::vector<int>& parameters) const;
  /// The Cholesky factor of the inner products of the parameters' statistics. Any parameter that
  /// those before it account for is removed from the list. Returns how many of the first `leading`
  /// are left, or nothing where rounding swamps the factor.
  [[nodiscard]] std::optional<std::size_t> factor(std::vector<int>& parameters, std::size_t leading,
                                                  std::vector<double>& factor) const;
  /// Sets the table that has these coefficients, and returns its largest entry in size.
  double spread(std::span<const int> parameters, std::span<const double> coefficients,
                std::span<double> table) const;
  /// The cell that has the levels of both, or -1 if they differ on a variable.
  [[nodiscard]] int join(int first, int second) const;

 private:
  void fill_products(std::span<const int> parameters, std::vector<double>& matrix) const;

  const Grid* grid_;
  CellValues weights_;
  std::vector<double> moments_;
  std::vector<int> impossible_;
  bool is_binary_;
};

}  // namespace primejump
