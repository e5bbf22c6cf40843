#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <primejump/graphs/graph.hpp>

namespace primejump {

/// A graph with lists of neighbours, for questions about one edge at a time. Their cost goes by the
/// degrees and not by the number of vertices, and they allocate nothing. For one thread at a time.
class EditableGraph {
 public:
  EditableGraph() = default;
  explicit EditableGraph(Graph graph);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] bool has_edge(int first, int second) const {
    return graph_.has_edge(first, second);
  }
  /// In no particular order.
  [[nodiscard]] std::span<const int> neighbours(int vertex) const { return lists_[vertex]; }
  /// Appends them to `common`.
  void list_common_neighbours(int first, int second, std::vector<int>& common) const;

  void flip_edge(int first, int second);

  /// Whether a chordal graph is still chordal once this edge is added or removed.
  [[nodiscard]] bool flip_keeps_chordal(int first, int second) const;

 private:
  [[nodiscard]] bool joins_all_common(int vertex) const;
  [[nodiscard]] bool is_path_around_common(int first, int second) const;
  void label_components() const;

  Graph graph_;
  std::vector<std::vector<int>> lists_;
  // By vertex, its connected component. Empty when it has to be worked out again.
  mutable std::vector<int> labels_;
  mutable std::vector<int> common_;
  mutable std::vector<int> pending_;
  // A vertex has been seen by the present search if its mark is the present one.
  mutable std::vector<std::uint64_t> marks_;
  mutable std::uint64_t mark_ = 0;
};

}  // namespace primejump
