#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <primejump/table/table.hpp>

#include "numerics/simd.hpp"

namespace primejump {

/// Counts the occupied cells of margins. Each level is a bit set of the table's distinct rows, and
/// a cell is an intersection; a row appears once for each binary digit of its count. Margins with
/// many occupied cells are left to the table's pass over its rows.
class Counter {
 public:
  /// One thread's memory.
  struct Workspace {
    std::vector<double> counts;
    std::vector<int> variables;
    AlignedVector<std::uint64_t> bits;
  };

  /// The table must outlive this.
  explicit Counter(const Table& table);

  /// The positive counts, in an order that depends on the margin alone. They lie in the workspace.
  [[nodiscard]] std::span<const double> occupied(const VariableSet& margin,
                                                 Workspace& workspace) const;
  /// Roughly the microseconds that it takes.
  [[nodiscard]] double cost(const VariableSet& margin) const;

 private:
  [[nodiscard]] double cost_by_bits(const VariableSet& margin) const;
  [[nodiscard]] double cost_by_rows(const VariableSet& margin) const;
  [[nodiscard]] const std::uint64_t* bits(int variable, std::size_t level) const;
  void split(const std::uint64_t* rows, std::uint64_t count, std::size_t depth,
             Workspace& workspace) const;

  const Table* table_;
  // By word. Empty if some count is not whole.
  AlignedVector<std::uint64_t> shifts_;
  // All rows, and then each level of each variable that has few.
  AlignedVector<std::uint64_t> bits_;
  // By variable: its first set, or 0 if it has none, and the exponential of its entropy.
  std::vector<std::size_t> first_sets_;
  std::vector<double> perplexities_;
  double cost_per_set_ = 0;
};

}  // namespace primejump
