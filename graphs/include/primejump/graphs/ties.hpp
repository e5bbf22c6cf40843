#pragma once

#include <vector>

#include <primejump/graphs/decomposition.hpp>

namespace primejump {

/// How the impossible cells of a table bind its variables, whatever the model.
struct Ties {
  /// Each stays within one component.
  std::vector<VariableSet> sets{};
  /// Terms that add nothing to the main effects on the possible cells.
  std::vector<VariableSet> implied_terms{};
  /// Empty, or by variable: the variables whose levels follow from its own.
  std::vector<VariableSet> determined{};

  [[nodiscard]] bool empty() const { return sets.empty(); }

  /// The model with the terms that it has in effect. Both hold the same distributions.
  [[nodiscard]] Model complete(const Model& model) const;
  /// Splits the completed model at the separators that lie inside a generator and cut no tie. A
  /// component that holds a tie need not be prime, or even connected.
  [[nodiscard]] Decomposition split(const Model& model) const;
};

}  // namespace primejump
