#pragma once

#include <compare>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// A generating class on the variables 0 to colours.size() - 1, each of which has a colour.
struct CanonicalForm {
  /// In increasing order.
  std::vector<int> colours;
  /// Sorted.
  std::vector<VariableSet> generators;

  auto operator<=>(const CanonicalForm&) const = default;
};

/// Renumbers the variables that occur in the generators, so that two classes get the same form
/// exactly when a colour-preserving renaming turns one into the other. `colours` is indexed by
/// variable. Safe to call from several threads.
[[nodiscard]] CanonicalForm canonical_form(std::span<const VariableSet> generators,
                                           std::span<const int> colours);

}  // namespace primejump
