#pragma once

#include <memory>
#include <span>
#include <vector>

#include <primejump/graphs/ties.hpp>

#include "loglinear/product_table.hpp"

namespace primejump {

/// The log mean of an impossible cell. It is finite, so that differences stay numbers.
inline constexpr double log_impossible = -1e300;

/// The possible cells of a table that has structural zeros. A cell of a margin is possible if any
/// cell in it is. Safe to use from several threads.
class Support {
 public:
  /// The most cells that the variables of one pattern can have.
  static constexpr double most_pattern_cells = 1 << 20;

  /// `levels` is indexed by variable, and the patterns are a Table's. Throws SettingError if they
  /// are too large or tangled.
  Support(std::vector<int> levels, std::span<const CellPattern> impossible);
  Support(const Support&) = delete;
  Support(Support&&) = delete;
  Support& operator=(const Support&) = delete;
  Support& operator=(Support&&) = delete;
  ~Support();

  /// Those that decide whether a cell is possible.
  [[nodiscard]] const VariableSet& variables() const { return table_.variables(); }
  [[nodiscard]] std::span<const CellPattern> patterns() const { return patterns_; }
  /// Their product is 1 in the possible cells, and 0 in the rest.
  [[nodiscard]] std::span<const Factor> masks() const { return masks_; }
  [[nodiscard]] const Ties& ties() const { return ties_; }

  /// Sets of a margin's variables, such that its cell is possible if it is on each of them. None if
  /// all its cells are possible.
  [[nodiscard]] std::vector<VariableSet> ties_within(const VariableSet& margin) const;
  /// In increasing order, of a margin that is small enough to list.
  [[nodiscard]] std::vector<int> impossible_cells(const VariableSet& margin) const;
  /// The margin of a table that spreads `total` evenly over the possible cells.
  [[nodiscard]] std::vector<double> even_margin(const VariableSet& margin, double total) const {
    return table_.margin(margin, total);
  }
  /// The number of possible cells of a margin of any size.
  [[nodiscard]] double cell_count(const VariableSet& margin) const;

 private:
  struct Memory;

  [[nodiscard]] std::shared_ptr<const std::vector<bool>> possible(const VariableSet& tied) const;
  [[nodiscard]] std::vector<VariableSet> find_ties_within(const VariableSet& tied) const;
  [[nodiscard]] bool determines(int variable, int other) const;
  void find_determined();

  std::vector<int> levels_;
  std::vector<CellPattern> patterns_;
  std::vector<Factor> masks_;
  ProductTable table_;
  std::unique_ptr<Memory> memory_;
  Ties ties_;
};

}  // namespace primejump
