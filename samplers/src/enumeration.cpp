#include <algorithm>
#include <bit>
#include <functional>

#include <primejump/graphs/chordal.hpp>
#include <primejump/samplers/model_space.hpp>

namespace primejump {
namespace {

/// Decides each free edge in turn. `visit` returns false to give up.
class GraphEnumerator {
 public:
  GraphEnumerator(const ModelSpace& space, std::function<bool(const Graph&)> visit)
      : space_(&space),
        edges_(space.free_edges()),
        graph_(space.required().graph()),
        visit_(std::move(visit)) {}

  bool run(std::size_t next = 0) {
    if (next == edges_.size()) {
      return visit_(graph_);
    }
    if (!run(next + 1)) {
      return false;
    }
    const auto [first, second] = edges_[next];
    if (!space_->allows_edge(graph_, first, second)) {
      return true;
    }
    graph_.flip_edge(first, second);
    const bool finished = run(next + 1);
    graph_.flip_edge(first, second);
    return finished;
  }

 private:
  const ModelSpace* space_;
  std::vector<std::pair<int, int>> edges_;
  Graph graph_;
  std::function<bool(const Graph&)> visit_;
};

/// The open cliques of three or more variables, smaller ones first.
std::vector<VariableSet> open_terms(const ModelSpace& space, const Graph& graph) {
  std::vector<VariableSet> terms = terms_of(maximal_cliques(graph));
  std::erase_if(terms, [&](const VariableSet& term) {
    return term.size() < 3 || !space.allows(term) || space.required().contains(term);
  });
  return terms;
}

/// Visits the model and every way of adding terms from `next` on whose sub-terms are all in.
bool add_terms(const Model& model, std::span<const VariableSet> terms,
               const std::function<bool(const Model&)>& visit) {
  for (std::size_t next = 0; next < terms.size(); ++next) {
    const VariableSet& term = terms[next];
    if (std::all_of(term.begin(), VariableSet::end(),
                    [&](int variable) { return model.contains(term.without(variable)); })) {
      std::vector<VariableSet> generators = model.generators();
      generators.push_back(term);
      if (!add_terms(Model(model.variable_count(), std::move(generators)), terms.subspan(next + 1),
                     visit)) {
        return false;
      }
    }
  }
  return visit(model);
}

/// The hierarchical model with the graph's edges and no higher terms but the required ones.
Model pairwise_model(const ModelSpace& space, const Graph& graph) {
  std::vector<VariableSet> terms = space.required().generators();
  for (int first = 0; first < graph.vertex_count(); ++first) {
    for (const int second : graph.neighbours(first)) {
      terms.push_back({first, second});
    }
  }
  return Model(graph.vertex_count(), std::move(terms));
}

}  // namespace

std::optional<std::vector<Model>> enumerate_models(const ModelSpace& space, std::size_t limit) {
  std::vector<Model> models;
  if (!space.allows(space.required())) {
    return models;
  }
  // Only chordality and limits on cliques make a space smaller than its set of graphs.
  const std::size_t slack = space.kind() == Space::decomposable ? 3 : 0;
  if (space.free_edges().size() >= std::bit_width(limit) + slack) {
    return std::nullopt;
  }
  const std::function<bool(const Model&)> keep = [&](const Model& model) {
    models.push_back(model);
    return models.size() <= limit;
  };
  // Higher terms don't follow from edges in the hierarchical space, so only pairs bind its graphs.
  Constraints on_pairs = space.constraints();
  std::erase_if(on_pairs.forbidden, [](const VariableSet& term) { return term.size() > 2; });
  if (on_pairs.max_order > 1) {
    on_pairs.max_order.reset();
  }
  const ModelSpace graphs = space.kind() == Space::hierarchical
                                ? ModelSpace(Space::graphical, space.variable_count(), on_pairs)
                                : space;
  GraphEnumerator enumerator(graphs, [&](const Graph& graph) {
    if (space.kind() == Space::hierarchical) {
      // A clique this large has more terms than any limit allows models.
      constexpr int hopeless_clique = 12;
      return !has_clique(graph, VariableSet::first(graph.vertex_count()), hopeless_clique) &&
             add_terms(pairwise_model(space, graph), open_terms(space, graph), keep);
    }
    return (space.kind() == Space::decomposable && !is_chordal(graph)) || keep(Model(graph));
  });
  return enumerator.run() ? std::optional(std::move(models)) : std::nullopt;
}

}  // namespace primejump
