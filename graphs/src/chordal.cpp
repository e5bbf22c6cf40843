#include <primejump/graphs/chordal.hpp>

#include <algorithm>
#include <utility>

#include "triangulation.hpp"

namespace primejump {
namespace {

bool separates(const Graph& graph, const VariableSet& separator, int first, int second) {
  VariableSet closed = separator.with(first);
  VariableSet frontier = graph.neighbours(first) - closed;
  while (!frontier.empty()) {
    if (frontier.intersects(graph.neighbours(second))) {
      return false;
    }
    closed |= frontier;
    VariableSet next;
    for (const int vertex : frontier) {
      next |= graph.neighbours(vertex);
    }
    frontier = std::move(next) - closed;
  }
  return true;
}

}  // namespace

bool is_chordal(const Graph& graph) {
  // A minimal triangulation adds nothing to a chordal graph.
  return std::ranges::all_of(triangulate(graph), [&](const CliqueNode& clique) {
    return graph.is_complete(clique.variables);
  });
}

bool flip_keeps_chordal(const Graph& graph, int first, int second) {
  const VariableSet common = graph.neighbours(first) & graph.neighbours(second);
  // Removal bares a four-cycle through any two common neighbours that are not joined. Addition
  // closes a chordless cycle along any path that avoids the common neighbours.
  return graph.has_edge(first, second) ? graph.is_complete(common)
                                       : separates(graph, common, first, second);
}

}  // namespace primejump
