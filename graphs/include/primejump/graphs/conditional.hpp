#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

// Kim's conditional log-linear structures. A stratum is the part of a table in which the variables
// of a conditioning set have given levels.

namespace primejump {

/// A sorted generating class. Unlike a Model, it need not mention every variable.
using Structure = std::vector<VariableSet>;

/// Whether the term is empty or lies in one of the generators.
[[nodiscard]] bool is_within(const VariableSet& term, std::span<const VariableSet> generators);

/// The largest structure that a stratum can have, and the combination of all strata's.
[[nodiscard]] Structure conditional_structure(std::span<const VariableSet> generators,
                                              const VariableSet& given);

/// What conditioning does to each generator.
struct GeneratorRoles {
  /// Free of the given variables, and so in every stratum's structure.
  Structure settled;
  /// Without the given variables, these show in at least one stratum.
  Structure remaining;
  /// Without the given variables, these are empty or lie in a settled generator.
  Structure disappearing;
};

[[nodiscard]] GeneratorRoles generator_roles(std::span<const VariableSet> generators,
                                             const VariableSet& given);

/// Every structure that a stratum can have, sorted: all from the settled generators up to the
/// conditional structure. Nothing if there are more than `limit`.
[[nodiscard]] std::optional<std::vector<Structure>> stratum_structures(
    std::span<const VariableSet> generators, const VariableSet& given, std::size_t limit);

/// The smallest structure that contains them all.
[[nodiscard]] Structure combine_structures(std::span<const Structure> structures);

/// Whether the term can show in the strata of some set, which it must avoid to do so.
[[nodiscard]] bool is_visible(const VariableSet& term,
                              std::span<const VariableSet> conditioning_sets);

/// Whether the combination of the conditional structures is the model itself.
[[nodiscard]] bool is_recoverable(std::span<const VariableSet> generators,
                                  std::span<const VariableSet> conditioning_sets);

/// The minimal sets that are not visible: a term is hidden exactly when it contains one. Lists up
/// to `limit` of those with at most `most_variables`, the smaller ones first.
[[nodiscard]] std::vector<VariableSet> minimal_hidden_sets(
    std::span<const VariableSet> conditioning_sets, int most_variables, std::size_t limit);

}  // namespace primejump
