#include <primejump/graphs/model.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <primejump/graphs/chordal.hpp>

#include "generator_index.hpp"

namespace primejump {

Model::Model(int variable_count, std::vector<VariableSet> terms) : variable_count_(variable_count) {
  const VariableSet used = union_of(terms);
  if (variable_count <= (used.empty() ? -1 : used.back())) {
    throw std::out_of_range("A model's terms must lie within its variables.");
  }
  const VariableSet unused = VariableSet::first(variable_count) - used;
  terms.reserve(terms.size() + unused.size());
  for (const int variable : unused) {
    terms.push_back({variable});
  }
  generators_ = maximal_sets(std::move(terms));
}

Model::Model(const Graph& graph)
    : variable_count_(graph.vertex_count()), generators_(maximal_cliques(graph)) {
  std::ranges::sort(generators_);
}

bool Model::contains(const VariableSet& term) const {
  return std::ranges::any_of(
      generators_, [&](const VariableSet& generator) { return term.is_subset_of(generator); });
}

int Model::order() const {
  int order = 0;
  for (const VariableSet& generator : generators_) {
    order = std::max(order, generator.size());
  }
  return order;
}

Graph Model::graph() const { return interaction_graph(variable_count_, generators_); }

int Model::edge_count() const { return graph().edge_count(); }

bool Model::is_graphical() const { return !has_hole(generators_); }

bool Model::is_decomposable() const { return is_chordal(graph()) && is_graphical(); }

std::uint64_t Model::hash() const {
  std::uint64_t hash = 0;
  for (const VariableSet& generator : generators_) {
    hash += generator.hash();
  }
  return hash;
}

}  // namespace primejump
