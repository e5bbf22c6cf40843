#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <primejump/samplers/random.hpp>
#include <primejump/table/table.hpp>

#include "loglinear/grid.hpp"

namespace primejump {

/// Cases that lie in one of some cells of the joint table.
struct CellChoice {
  double cases = 0;
  std::vector<int> cells{};

  /// Deals the cases out at random, given the log probability of every cell of the table, and calls
  /// `take(cell, count)`. A cell can come more than once.
  void scatter(std::span<const double> log_probabilities, Random& random,
               const std::function<void(int, double)>& take) const;
};

/// Where in the joint table a case can have been seen. That table must fit in memory.
class SeenCells {
 public:
  explicit SeenCells(const Table& table);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// In increasing order, impossible ones included.
  [[nodiscard]] std::span<const int> unobserved() const { return unobserved_; }
  [[nodiscard]] int level(int cell, int variable) const {
    return cell / grid_.stride(variable) % grid_.shape()[variable];
  }
  /// The cells that agree with a row, which has a level or Holes::missing for each variable.
  /// Unobserved cells are left out, but not impossible ones.
  [[nodiscard]] std::vector<int> cells_of(std::span<const Table::Level> row) const;

 private:
  Grid grid_;
  std::vector<int> unobserved_;
};

/// One row of levels that are held by variable.
[[nodiscard]] std::vector<Table::Level> row_of(std::span<const std::vector<Table::Level>> columns,
                                               std::size_t row);

}  // namespace primejump
