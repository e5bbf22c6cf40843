#include <primejump/graphs/ties.hpp>

#include <algorithm>
#include <utility>

namespace primejump {
namespace {

void merge_holders(std::vector<Component>& components, const VariableSet& separator) {
  const auto holds = [&](const Component& part) { return separator.is_subset_of(part.variables); };
  VariableSet merged;
  for (const Component& component : components) {
    if (holds(component)) {
      merged |= component.variables;
    }
  }
  std::erase_if(components, holds);
  components.push_back({std::move(merged)});
}

/// None if the model is saturated on the variables.
std::vector<VariableSet> generators_on(const Model& model, const VariableSet& variables) {
  if (model.contains(variables)) {
    return {};
  }
  std::vector<VariableSet> parts;
  for (const VariableSet& generator : model.generators()) {
    if (generator.intersects(variables)) {
      parts.push_back(generator & variables);
    }
  }
  return maximal_sets(std::move(parts));
}

}  // namespace

Model Ties::complete(const Model& model) const {
  if (implied_terms.empty() && determined.empty()) {
    return model;
  }
  std::vector<VariableSet> terms = model.generators();
  terms.insert(terms.end(), implied_terms.begin(), implied_terms.end());
  if (!determined.empty()) {
    for (VariableSet& term : terms) {
      for (const int variable : VariableSet(term)) {
        term |= determined[variable];
      }
    }
  }
  return Model(model.variable_count(), std::move(terms));
}

// Takes the ties for generators, and then undoes each cut that only they allowed.
Decomposition Ties::split(const Model& model) const {
  if (empty()) {
    return decompose(model);
  }
  const Model completed = complete(model);
  std::vector<VariableSet> terms = completed.generators();
  VariableSet bound;
  for (const VariableSet& tie : sets) {
    if (!completed.contains(tie)) {
      bound |= terms.emplace_back(tie);
    }
  }
  if (bound.empty()) {
    return decompose(completed);
  }
  Decomposition parts = decompose(Model(model.variable_count(), std::move(terms)));
  for (VariableSet& separator : std::exchange(parts.separators, {})) {
    if (completed.contains(separator)) {
      parts.separators.push_back(std::move(separator));
    } else {
      merge_holders(parts.components, separator);
    }
  }
  for (Component& component : parts.components) {
    if (component.variables.count_shared(bound) > 1) {
      component.generators = generators_on(completed, component.variables);
    }
  }
  return parts;
}

}  // namespace primejump
