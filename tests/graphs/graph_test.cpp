#include <primejump/graphs/graph.hpp>

#include <algorithm>
#include <iterator>
#include <random>
#include <vector>

#include <gtest/gtest.h>
#include <boost/graph/adjacency_matrix.hpp>
#include <boost/graph/bron_kerbosch_all_cliques.hpp>

#include <primejump/graphs/chordal.hpp>
#include <primejump/graphs/cover.hpp>
#include <primejump/graphs/editable_graph.hpp>

#include "graphs/oracles.hpp"

namespace primejump {
namespace {

using oracle::Sets;

struct CliqueCollector {
  Sets* cliques;

  void clique(const auto& vertices, const auto& /*graph*/) const {
    VariableSet& set = cliques->emplace_back();
    for (const auto vertex : vertices) {
      set.insert(static_cast<int>(vertex));
    }
  }
};

Sets cliques_by_boost(const Graph& graph) {
  boost::adjacency_matrix<boost::undirectedS> copy(graph.vertex_count());
  for (int vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    for (const int neighbour : graph.neighbours(vertex)) {
      add_edge(vertex, neighbour, copy);
    }
  }
  Sets cliques;
  boost::bron_kerbosch_all_cliques(copy, CliqueCollector{&cliques}, 1);
  return oracle::sorted(cliques);
}

TEST(Graph, KeepsItsEdges) {
  Graph graph(100);
  graph.complete({1, 2, 64, 99});
  graph.flip_edge(2, 99);
  graph.flip_edge(0, 64);
  EXPECT_EQ(graph.edge_count(), 6);
  EXPECT_TRUE(graph.has_edge(64, 0));
  EXPECT_FALSE(graph.has_edge(99, 2));
  EXPECT_EQ(graph.common_neighbours({1, 64}), (VariableSet{2, 99}));
  EXPECT_TRUE(graph.is_complete({1, 64, 99}));
  EXPECT_FALSE(graph.is_complete({1, 2, 99}));
  EXPECT_TRUE(graph.is_complete({}));
}

TEST(Graph, MayHaveNoVertices) {
  EXPECT_TRUE(maximal_cliques(Graph()).empty());
  EXPECT_TRUE(is_chordal(Graph()));
  EXPECT_TRUE(has_clique(Graph(), {}, 0));
  EXPECT_FALSE(has_clique(Graph(), {}, 1));
}

TEST(Cliques, MatchTheDefinitionOnEveryGraphOnSixVertices) {
  const VariableSet within{0, 1, 2, 4, 5};
  for (const Graph& graph : oracle::graphs_on_six()) {
    const Sets expected = oracle::maximal(oracle::complete_sets(graph));
    ASSERT_EQ(oracle::sorted(maximal_cliques(graph)), expected);
    int largest = 0;
    for (const VariableSet& clique : expected) {
      largest = std::max(largest, clique.count_shared(within));
    }
    ASSERT_TRUE(has_clique(graph, within, largest));
    ASSERT_FALSE(has_clique(graph, within, largest + 1));
  }
}

TEST(Cliques, MatchBoostOnWideGraphs) {
  std::mt19937 random(2);
  for (const int edge_count : {0, 50, 200, 800, 1600}) {
    const Graph graph = oracle::random_graph(140, edge_count, random);
    ASSERT_EQ(oracle::sorted(maximal_cliques(graph)), cliques_by_boost(graph));
    const int largest = Model(graph).order();
    EXPECT_TRUE(has_clique(graph, VariableSet::first(140), largest));
    EXPECT_FALSE(has_clique(graph, VariableSet::first(140), largest + 1));
  }
}

TEST(Chordal, MatchesTheDefinitionOnEveryGraphOnSixVertices) {
  int chordal_count = 0;
  for (const Graph& graph : oracle::graphs_on_six()) {
    const bool chordal = is_chordal(graph);
    ASSERT_EQ(chordal, !oracle::has_chordless_cycle(graph));
    chordal_count += chordal ? 1 : 0;
  }
  EXPECT_EQ(chordal_count, 18'154);
}

TEST(Chordal, PredictsEveryFlipOnSixVertices) {
  const auto& graphs = oracle::graphs_on_six();
  std::vector<bool> chordal;
  std::ranges::transform(graphs, std::back_inserter(chordal), is_chordal);
  unsigned edge_bit = 1;
  for (int first = 0; first < 6; ++first) {
    for (int second = 0; second < first; ++second, edge_bit *= 2) {
      for (unsigned position = 0; position < graphs.size(); ++position) {
        ASSERT_TRUE(!chordal[position] ||
                    EditableGraph(graphs[position]).flip_keeps_chordal(first, second) ==
                        chordal[position ^ edge_bit]);
      }
    }
  }
}

TEST(Chordal, PredictsTheFlipsOfARandomWalkOnAWideGraph) {
  std::mt19937 random(3);
  auto vertices = oracle::random_numbering(14, 200, random);
  EditableGraph graph{Graph(200)};
  int refused = 0;
  for (int step = 0; step < 1500; ++step) {
    std::shuffle(vertices.begin(), vertices.end(), random);
    const bool predicted = graph.flip_keeps_chordal(vertices[0], vertices[1]);
    graph.flip_edge(vertices[0], vertices[1]);
    ASSERT_EQ(is_chordal(graph.graph()), predicted);
    if (!predicted) {
      graph.flip_edge(vertices[0], vertices[1]);
      ++refused;
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(Chordal, SeesACycleThroughAThousandVertices) {
  Graph graph(1000);
  for (int vertex = 1; vertex < 1000; ++vertex) {
    graph.flip_edge(vertex - 1, vertex);
  }
  EXPECT_TRUE(is_chordal(graph));
  EXPECT_FALSE(EditableGraph(graph).flip_keeps_chordal(0, 999));
  graph.flip_edge(0, 999);
  EXPECT_FALSE(is_chordal(graph));
}

}  // namespace
}  // namespace primejump
