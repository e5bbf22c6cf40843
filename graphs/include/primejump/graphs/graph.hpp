#pragma once

#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// An undirected graph on the variables 0 to vertex_count() - 1.
class Graph {
 public:
  Graph() = default;
  explicit Graph(int vertex_count) : neighbours_(vertex_count) {}

  [[nodiscard]] int vertex_count() const { return static_cast<int>(neighbours_.size()); }
  [[nodiscard]] int edge_count() const;
  [[nodiscard]] const VariableSet& neighbours(int vertex) const { return neighbours_[vertex]; }
  [[nodiscard]] bool has_edge(int first, int second) const {
    return neighbours_[first].contains(second);
  }
  /// The vertices outside a non-empty set that are joined to all of it.
  [[nodiscard]] VariableSet common_neighbours(const VariableSet& vertices) const;
  [[nodiscard]] bool is_complete(const VariableSet& vertices) const;

  void flip_edge(int first, int second) {
    neighbours_[first].flip(second);
    neighbours_[second].flip(first);
  }
  /// Joins every pair of the vertices.
  void complete(const VariableSet& vertices);

  bool operator==(const Graph&) const = default;

 private:
  std::vector<VariableSet> neighbours_;
};

/// In no particular order. An isolated vertex is a clique.
[[nodiscard]] std::vector<VariableSet> maximal_cliques(const Graph& graph);

/// Whether some `size` of the vertices in `within` are all joined.
[[nodiscard]] bool has_clique(const Graph& graph, const VariableSet& within, int size);

}  // namespace primejump
