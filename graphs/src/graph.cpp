#include <primejump/graphs/graph.hpp>

#include <cstddef>

namespace primejump {
namespace {

// Every maximal clique among the candidates has a vertex that is not joined to the pivot, so the
// pivot with most neighbours there leaves the fewest branches.
int choose_pivot(const Graph& graph, const VariableSet& candidates, const VariableSet& choices) {
  const int enough = candidates.size() - 1;
  int pivot = 0;
  int most = -1;
  for (const int vertex : choices) {
    const int joined = candidates.count_shared(graph.neighbours(vertex));
    if (joined >= enough) {
      return vertex;
    }
    if (joined > most) {
      pivot = vertex;
      most = joined;
    }
  }
  return pivot;
}

// Bron-Kerbosch with Tomita's pivot. `joined` holds the common neighbours of the clique, and
// `candidates` those that no earlier branch has covered.
void extend_clique(const Graph& graph, const VariableSet& clique, const VariableSet& joined,
                   VariableSet candidates, std::vector<VariableSet>& cliques) {
  const VariableSet branches =
      candidates - graph.neighbours(choose_pivot(graph, candidates, joined));
  for (const int vertex : branches) {
    const VariableSet& neighbours = graph.neighbours(vertex);
    if (!neighbours.intersects(joined)) {
      cliques.push_back(clique.with(vertex));
    } else if (neighbours.intersects(candidates)) {
      extend_clique(graph, clique.with(vertex), neighbours & joined, neighbours & candidates,
                    cliques);
    }
    candidates.erase(vertex);
  }
}

}  // namespace

int Graph::edge_count() const {
  int ends = 0;
  for (const VariableSet& neighbours : neighbours_) {
    ends += neighbours.size();
  }
  return ends / 2;
}

VariableSet Graph::common_neighbours(const VariableSet& vertices) const {
  VariableSet common = neighbours_[vertices.front()];
  for (const int vertex : vertices) {
    common &= neighbours_[vertex];
  }
  return common;
}

bool Graph::is_complete(const VariableSet& vertices) const {
  VariableSet later = vertices;
  for (const int vertex : vertices) {
    later.erase(vertex);
    if (!later.is_subset_of(neighbours_[vertex])) {
      return false;
    }
  }
  return true;
}

void Graph::complete(const VariableSet& vertices) {
  for (const int vertex : vertices) {
    neighbours_[vertex] |= vertices;
    neighbours_[vertex].erase(vertex);
  }
}

std::vector<VariableSet> maximal_cliques(const Graph& graph) {
  std::vector<VariableSet> cliques;
  if (graph.vertex_count() > 0) {
    cliques.reserve(2 * static_cast<std::size_t>(graph.vertex_count()));
    const VariableSet all = VariableSet::first(graph.vertex_count());
    extend_clique(graph, {}, all, all, cliques);
  }
  return cliques;
}

bool has_clique(const Graph& graph, const VariableSet& within, int size) {
  if (within.size() < size) {
    return false;
  }
  if (size <= 1) {
    return true;
  }
  VariableSet candidates = within;
  const VariableSet branches = within - graph.neighbours(choose_pivot(graph, within, within));
  for (const int vertex : branches) {
    if (has_clique(graph, candidates & graph.neighbours(vertex), size - 1)) {
      return true;
    }
    candidates.erase(vertex);
  }
  return false;
}

}  // namespace primejump
