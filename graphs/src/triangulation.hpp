#pragma once

#include <primejump/graphs/graph.hpp>

#include "small_vector.hpp"

namespace primejump {

struct CliqueNode {
  VariableSet variables;
  /// What the clique shares with its parent. Empty at a root, which has no parent.
  VariableSet separator;
  int parent = 0;
};

/// A junction forest, parents first, of a minimal triangulation of the graph. Isolated vertices
/// are left out.
[[nodiscard]] SmallVector<CliqueNode> triangulate(const Graph& graph);

}  // namespace primejump
