#pragma once

#include <span>
#include <stop_token>

#include "conditional/division.hpp"

namespace primejump {

/// Counted work, in the units of Score::cost.
struct Allowance {
  /// For finding the best model.
  double climbing = 0;
  /// For weighing the models around it. Without any, the best is all that is found.
  double weighing = 0;
  std::stop_token stop{};
};

/// Lists the strata of each set, and searches the large ones in parallel, which share the
/// allowance. Each starts from its part of `start`, a model of the space.
void search_strata(const Division& division, std::span<ConditioningSet> sets, const Model& start,
                   const Allowance& allowance);

}  // namespace primejump
