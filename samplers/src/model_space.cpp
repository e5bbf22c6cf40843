#include <primejump/samplers/model_space.hpp>

#include <algorithm>

namespace primejump {

ModelSpace::ModelSpace(Space kind, int variable_count, Constraints constraints)
    : kind_(kind),
      constraints_(std::move(constraints)),
      required_(variable_count, constraints_.required),
      required_edge_count_(required_.edge_count()),
      free_edge_numbers_(static_cast<std::size_t>(variable_count) * variable_count, -1) {
  const Graph fixed = required_.graph();
  if (kind_ != Space::hierarchical) {
    required_ = Model(fixed);
  }
  for (int first = 0; first < variable_count; ++first) {
    for (int second = first + 1; second < variable_count; ++second) {
      if (const VariableSet edge{first, second}; !fixed.has_edge(first, second) && allows(edge)) {
        free_edge_numbers_[(first * variable_count) + second] =
            free_edge_numbers_[(second * variable_count) + first] =
                static_cast<int>(free_edges_.size());
        free_edges_.emplace_back(first, second);
        free_edge_keys_.push_back(edge.hash());
      }
    }
  }
}

bool ModelSpace::allows(const VariableSet& term) const {
  return (!constraints_.max_order || term.size() <= *constraints_.max_order) &&
         std::ranges::none_of(constraints_.forbidden, [&](const VariableSet& forbidden) {
           return forbidden.is_subset_of(term);
         });
}

bool ModelSpace::allows(const Model& model) const {
  return std::ranges::all_of(model.generators(),
                             [&](const VariableSet& generator) { return allows(generator); });
}

bool ModelSpace::allows_edge(const Graph& graph, int first, int second) const {
  if (!constraints_.max_order && constraints_.forbidden.empty()) {
    return true;
  }
  const VariableSet shared = graph.neighbours(first) & graph.neighbours(second);
  if (constraints_.max_order &&
      (*constraints_.max_order < 2 || has_clique(graph, shared, *constraints_.max_order - 1))) {
    return false;
  }
  return std::ranges::none_of(constraints_.forbidden, [&](const VariableSet& forbidden) {
    if (!forbidden.contains(first) || !forbidden.contains(second)) {
      return false;
    }
    const VariableSet rest = forbidden - VariableSet{first, second};
    return rest.is_subset_of(shared) && graph.is_complete(rest);
  });
}

bool ModelSpace::contains(const Model& model) const {
  return model.variable_count() == variable_count() && allows(model) &&
         std::ranges::all_of(required_.generators(),
                             [&](const VariableSet& term) { return model.contains(term); }) &&
         (kind_ != Space::graphical || model.is_graphical()) &&
         (kind_ != Space::decomposable || model.is_decomposable());
}

Choices ModelSpace::edge_choices(int edge_count) const {
  const int included = edge_count - required_edge_count_;
  return {.included = included, .excluded = static_cast<int>(free_edges_.size()) - included};
}

}  // namespace primejump
