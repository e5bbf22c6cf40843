#pragma once

#include <optional>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// Cliques joined in a tree, so that those which hold any one variable are connected.
struct JunctionTree {
  /// Each comes before its parent, and the last is the root.
  std::vector<VariableSet> cliques;
  /// -1 for the root. A clique can share nothing with its parent.
  std::vector<int> parents;
  /// Summed over the cliques' tables.
  double cells = 0;
};

/// A junction tree with every generator inside a clique, made small by greedy elimination, or
/// nothing if it has more than `most_cells`. `levels` is indexed by variable.
[[nodiscard]] std::optional<JunctionTree> chordal_cover(std::span<const VariableSet> generators,
                                                        std::span<const int> levels,
                                                        double most_cells);

}  // namespace primejump
