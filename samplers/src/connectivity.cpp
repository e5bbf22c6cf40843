#include <algorithm>
#include <unordered_set>

#include <primejump/graphs/decomposition.hpp>
#include <primejump/graphs/editable_graph.hpp>
#include <primejump/samplers/model_space.hpp>

// The constraints survive the removal of a term, so every model leads down to the required one.
// The exception is a decomposable space whose required graph has chordless cycles: models lead
// down to its minimal triangulations, which differ within its prime components only.

namespace primejump {
namespace {

using Verdict = Connectivity::Verdict;

constexpr std::size_t most_triangulations = 1U << 15U;

/// The ways to triangulate one prime component, with all other variables cut off.
ModelSpace triangulations_of(const ModelSpace& space, const Component& component) {
  Constraints constraints = space.constraints();
  constraints.required = component.generators;
  for (int first = 0; first < space.variable_count(); ++first) {
    for (int second = 0; second < first; ++second) {
      if (const VariableSet edge{first, second}; !edge.is_subset_of(component.variables)) {
        constraints.forbidden.push_back(edge);
      }
    }
  }
  return {Space::decomposable, space.variable_count(), std::move(constraints)};
}

bool flips_connect(const ModelSpace& space, const std::vector<Model>& models) {
  const auto& edges = space.free_edges();
  std::unordered_set<Model> unreached(models.begin() + 1, models.end());
  std::vector<Graph> frontier{models.front().graph()};
  while (!frontier.empty()) {
    Graph graph = std::move(frontier.back());
    frontier.pop_back();
    for (const auto& [first, second] : edges) {
      graph.flip_edge(first, second);
      if (unreached.erase(Model(graph)) > 0) {
        frontier.push_back(graph);
      }
      graph.flip_edge(first, second);
    }
  }
  return unreached.empty();
}

/// Removes the edges that a chordal graph can spare.
Graph thinned_out(EditableGraph graph, const ModelSpace& space) {
  const auto& edges = space.free_edges();
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [first, second] : edges) {
      if (graph.has_edge(first, second) && graph.flip_keeps_chordal(first, second)) {
        graph.flip_edge(first, second);
        changed = true;
      }
    }
  }
  return graph.graph();
}

}  // namespace

Connectivity check_connectivity(const ModelSpace& space) {
  for (const VariableSet& generator : space.required().generators()) {
    if (!space.allows(generator)) {
      return {.verdict = Verdict::empty, .variables = generator};
    }
  }
  if (space.kind() != Space::decomposable || space.required().is_decomposable()) {
    return {.model = space.required()};
  }
  Graph graph = space.required().graph();
  for (const Component& component : decompose(space.required()).components) {
    // Every triangulation leads up to the complete component.
    if (space.allows(component.variables)) {
      graph.complete(component.variables);
      continue;
    }
    const ModelSpace part = triangulations_of(space, component);
    const auto models = enumerate_models(part, most_triangulations);
    if (!models) {
      return {.verdict = Verdict::unknown, .variables = component.variables};
    }
    if (models->empty() || !flips_connect(part, *models)) {
      return {.verdict = models->empty() ? Verdict::empty : Verdict::disconnected,
              .variables = component.variables};
    }
    for (const VariableSet& clique : models->front().generators()) {
      graph.complete(clique);
    }
  }
  return {.model = Model(thinned_out(EditableGraph(graph), space))};
}

}  // namespace primejump
