#pragma once

#include <algorithm>
#include <ostream>
#include <random>
#include <span>
#include <vector>

#include <primejump/graphs/decomposition.hpp>
#include <primejump/graphs/graph.hpp>
#include <primejump/graphs/model.hpp>

namespace primejump {

void PrintTo(const VariableSet& set, std::ostream* out);

/// Test cases, and the definitions of what the library computes, checked subset by subset.
namespace oracle {

using Sets = std::vector<VariableSet>;

/// The bits of a graph's position are its edges: (1,0), (2,0), (2,1), (3,0), ...
[[nodiscard]] const std::vector<Graph>& graphs_on_six();
[[nodiscard]] const std::vector<Model>& models_on_five();
[[nodiscard]] Graph random_graph(int vertex_count, int edge_count, std::mt19937& random);
[[nodiscard]] Sets random_sets(int variable_count, int set_count, int max_size,
                               std::mt19937& random);
/// `count` different numbers below `bound`, in random order.
[[nodiscard]] std::vector<int> random_numbering(int count, int bound, std::mt19937& random);
/// Keeps the order of the sets.
[[nodiscard]] Sets renamed(Sets sets, std::span<const int> numbering);

template <class Element>
[[nodiscard]] std::vector<Element> sorted(std::vector<Element> elements) {
  std::ranges::sort(elements);
  return elements;
}

[[nodiscard]] Sets maximal(const Sets& sets);
[[nodiscard]] Sets complete_sets(const Graph& graph);
[[nodiscard]] bool has_chordless_cycle(const Graph& graph);
[[nodiscard]] Sets terms(const Model& model);
[[nodiscard]] Sets holes(const Model& model);
/// Both lists are sorted.
[[nodiscard]] Decomposition decomposition(const Model& model);

}  // namespace oracle
}  // namespace primejump
