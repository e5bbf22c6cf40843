#pragma once

#include <span>

#include <primejump/graphs/graph.hpp>
#include <primejump/graphs/variable_set.hpp>

#include "small_vector.hpp"

namespace primejump {

/// Positions in a list of generators.
using GeneratorSet = VariableSet;

[[nodiscard]] inline VariableSet union_of(std::span<const VariableSet> sets) {
  VariableSet all;
  for (const VariableSet& set : sets) {
    all |= set;
  }
  return all;
}

/// One more than the largest variable in the sets.
[[nodiscard]] inline int variable_bound(std::span<const VariableSet> sets) {
  const VariableSet all = union_of(sets);
  return all.empty() ? 0 : all.back() + 1;
}

/// The graph that joins the variables which share a generator.
[[nodiscard]] inline Graph interaction_graph(int variable_count,
                                             std::span<const VariableSet> generators) {
  Graph graph(variable_count);
  for (const VariableSet& generator : generators) {
    graph.complete(generator);
  }
  return graph;
}

/// The generators that hold each variable, which spares a scan of them all for every question.
class GeneratorIndex {
 public:
  explicit GeneratorIndex(int variable_count, std::span<const VariableSet> generators = {})
      : holders_(variable_count) {
    int position = 0;
    for (const VariableSet& generator : generators) {
      add(position++, generator);
    }
  }

  void add(int position, const VariableSet& variables) {
    for (const int variable : variables) {
      holders_[variable].insert(position);
    }
  }
  void remove(int position, int variable) { holders_[variable].erase(position); }

  [[nodiscard]] const GeneratorSet& holders(int variable) const { return holders_[variable]; }
  /// The generators that contain all of a non-empty term.
  [[nodiscard]] GeneratorSet holders(const VariableSet& term) const {
    GeneratorSet common = holders_[term.front()];
    for (const int variable : term) {
      common &= holders_[variable];
    }
    return common;
  }

 private:
  SmallVector<GeneratorSet> holders_;
};

}  // namespace primejump
