#include <primejump/graphs/chordal.hpp>

#include <algorithm>

#include "triangulation.hpp"

namespace primejump {

bool is_chordal(const Graph& graph) {
  // A minimal triangulation adds nothing to a chordal graph.
  return std::ranges::all_of(triangulate(graph), [&](const CliqueNode& clique) {
    return graph.is_complete(clique.variables);
  });
}

}  // namespace primejump
