#pragma once

#include <cstddef>
#include <utility>

#include <boost/graph/graph_traits.hpp>
#include <boost/iterator/counting_iterator.hpp>

#include <primejump/graphs/graph.hpp>

/// Graph as a Boost.Graph VertexListGraph and AdjacencyGraph.
template <>
struct boost::graph_traits<primejump::Graph> {
  struct Traversal : vertex_list_graph_tag, adjacency_graph_tag {};
  using traversal_category = Traversal;
  using directed_category = undirected_tag;
  using edge_parallel_category = disallow_parallel_edge_tag;
  using vertex_descriptor = int;
  using edge_descriptor = std::pair<int, int>;
  using vertex_iterator = counting_iterator<int>;
  using adjacency_iterator = primejump::VariableSet::Iterator;
  using vertices_size_type = std::size_t;

  static int null_vertex() { return -1; }
};

namespace primejump {

inline std::size_t num_vertices(const Graph& graph) { return graph.vertex_count(); }

inline auto vertices(const Graph& graph) {
  return std::pair(boost::counting_iterator<int>(0),
                   boost::counting_iterator<int>(graph.vertex_count()));
}

inline auto adjacent_vertices(int vertex, const Graph& graph) {
  return std::pair(graph.neighbours(vertex).begin(), VariableSet::end());
}

}  // namespace primejump
