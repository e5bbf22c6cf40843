#pragma once

#include <compare>
#include <vector>

#include <primejump/graphs/model.hpp>

namespace primejump {

/// The part of a model on some of its variables.
struct Component {
  VariableSet variables;
  /// Sorted. Empty when the component is saturated, which spares most components an allocation.
  std::vector<VariableSet> generators{};

  [[nodiscard]] bool is_saturated() const { return generators.empty(); }
  auto operator<=>(const Component&) const = default;
};

/// A model's evidence is the product of its components' over the product of its separators'.
struct Decomposition {
  std::vector<Component> components;
  /// With multiplicity. Empty separators are left out.
  std::vector<VariableSet> separators;
};

/// Splits a model into prime components, at separators that lie inside a generator.
/// The order of both lists depends on the model alone.
[[nodiscard]] Decomposition decompose(const Model& model);

}  // namespace primejump
