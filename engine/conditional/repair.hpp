#pragma once

#include <span>
#include <vector>

#include <primejump/samplers/climb.hpp>

#include "conditional/strata.hpp"

namespace primejump {

/// The union of the sets' structures and the required terms.
[[nodiscard]] Model combine(const Division& division, std::span<const ConditioningSet> sets);

/// The sets that the strata suggest as generators of the whole table: their own generators, and
/// those that only some strata have, joined to each conditioning variable.
[[nodiscard]] std::vector<VariableSet> suggested_sets(const Division& division,
                                                      std::span<const ConditioningSet> sets);

/// Climbs by the evidence of the whole table, from the combination and from sparser starts, since
/// a union gathers the errors of every stratum.
[[nodiscard]] std::vector<Ascent> repair(const Division& division,
                                         std::span<const ConditioningSet> sets,
                                         const Allowance& allowance);

struct Weighing {
  /// Best first.
  std::vector<ScoredModel> models;
  /// Of their total posterior weight.
  std::vector<double> shares;
  /// Whether the search ended at a summit, and weighed every model that matters around it.
  bool is_complete = false;
};

/// Finds the models around the tops of some climbs: all that matter, and at least `leaders`.
[[nodiscard]] Weighing weigh(const Target& target, const std::vector<Ascent>& ascents,
                             std::size_t leaders, const Allowance& allowance);

}  // namespace primejump
