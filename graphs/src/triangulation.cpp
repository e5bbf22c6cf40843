#include "triangulation.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <boost/range/iterator_range_core.hpp>

#include "boost_graph.hpp"

namespace primejump {
namespace {

// MCS-M (Berry, Blair, Heggernes and Peyton), for any graph whose vertices are 0, 1, 2, ...
// It numbers the heaviest vertex, then adds weight to each vertex that this one reaches through
// strictly lighter ones. Those pairs are the edges of a minimal triangulation.
template <class AnyGraph>
class MinimalTriangulation {
  BOOST_CONCEPT_ASSERT((boost::VertexListGraphConcept<AnyGraph>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<AnyGraph>));

 public:
  explicit MinimalTriangulation(const AnyGraph& graph)
      : graph_(graph), states_(num_vertices(graph)), queues_(num_vertices(graph), none) {}

  SmallVector<CliqueNode> junction_forest() && {
    SmallVector<CliqueNode> forest;
    for (const int root : boost::make_iterator_range(vertices(graph_))) {
      if (states_[root].seen_at != numbered && !neighbours(root).empty()) {
        add_tree(root, forest);
      }
    }
    return forest;
  }

 private:
  static constexpr int none = -1;
  static constexpr int numbered = std::numeric_limits<int>::max();

  struct State {
    // In the triangulation. The weight is their number.
    VariableSet earlier_neighbours;
    int weight = 0;
    int latest_clique = 0;
    int seen_at = 0;
    int next_in_queue = none;
  };

  [[nodiscard]] auto neighbours(int vertex) const {
    return boost::make_iterator_range(adjacent_vertices(vertex, graph_));
  }

  void add_tree(int root, SmallVector<CliqueNode>& forest) {
    frontier_.push_back(root);
    int previous_weight = 0;
    while (!frontier_.empty()) {
      const int vertex = take_heaviest();
      State& state = states_[vertex];
      // A clique grows for as long as the weights do.
      if (state.weight <= previous_weight) {
        forest.push_back({state.earlier_neighbours, state.earlier_neighbours, state.latest_clique});
      }
      previous_weight = state.weight;
      forest.back().variables.insert(vertex);
      state.seen_at = numbered;
      spread_weight(vertex, static_cast<int>(forest.size()) - 1);
    }
  }

  int take_heaviest() {
    std::size_t heaviest = 0;
    int most = 0;
    for (std::size_t place = 0; place < frontier_.size(); ++place) {
      const int weight = states_[frontier_[place]].weight;
      heaviest = weight > most ? place : heaviest;
      most = std::max(most, weight);
    }
    const int vertex = std::exchange(frontier_[heaviest], frontier_.back());
    frontier_.pop_back();
    return vertex;
  }

  // Explores paths from the source in order of their level, the greatest weight along them.
  void spread_weight(int source, int clique) {
    const int step = ++step_;
    // Beyond the source's neighbours only the frontier can gain, so the search ends with it.
    std::size_t unseen_frontier = frontier_.size();
    const auto explore = [&](int from, int level) {
      for (const int vertex : neighbours(from)) {
        State& state = states_[vertex];
        if (state.seen_at >= step) {
          continue;
        }
        state.seen_at = step;
        state.next_in_queue = std::exchange(queues_[std::max(level, state.weight)], vertex);
        unseen_frontier -= state.weight > 0 ? 1 : 0;
        if (state.weight > level) {
          join(source, vertex, clique);
        }
      }
    };
    explore(source, none);
    // No vertex is heavier than the source, so paths at its weight lead to nothing.
    const int top_level = states_[source].weight;
    for (int level = 0; level < top_level; ++level) {
      while (unseen_frontier > 0 && queues_[level] != none) {
        explore(std::exchange(queues_[level], states_[queues_[level]].next_in_queue), level);
      }
    }
    std::fill_n(queues_.begin(), top_level + 1, none);
  }

  void join(int source, int vertex, int clique) {
    State& state = states_[vertex];
    if (state.weight++ == 0) {
      frontier_.push_back(vertex);
    }
    state.earlier_neighbours.insert(source);
    state.latest_clique = clique;
  }

  const AnyGraph& graph_;
  SmallVector<State> states_;
  // The head of a linked list of vertices for each level.
  SmallVector<int> queues_;
  // The vertices that have weight but no number yet.
  SmallVector<int> frontier_;
  int step_ = 0;
};

using CompactGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, int, std::size_t>;

CompactGraph compact_copy(const Graph& graph) {
  std::vector<std::pair<int, int>> arcs;
  for (int vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    for (const int neighbour : graph.neighbours(vertex)) {
      arcs.emplace_back(vertex, neighbour);
    }
  }
  return {boost::edges_are_sorted, arcs.begin(), arcs.end(), graph.vertex_count()};
}

}  // namespace

SmallVector<CliqueNode> triangulate(const Graph& graph) {
  // The search reads every row many times, and a wide graph's rows are mostly empty words.
  constexpr int widest_for_bit_rows = 64;
  if (graph.vertex_count() > widest_for_bit_rows) {
    const CompactGraph compact = compact_copy(graph);
    return MinimalTriangulation(compact).junction_forest();
  }
  return MinimalTriangulation(graph).junction_forest();
}

}  // namespace primejump
