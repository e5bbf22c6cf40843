#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "conditional/division.hpp"

namespace primejump {

/// The interactions that are firm in some of a set's strata and that others show to be absent, the
/// clearest first. `whole` is a good model of the whole table.
[[nodiscard]] std::vector<LocalInteraction> find_local_interactions(const Division& division,
                                                                    const ConditioningSet& set,
                                                                    const Model& whole,
                                                                    const std::stop_token& stop);

/// A few variables that are not yet a set of their own, and at some of whose levels a remaining
/// generator of the model seems to vanish.
[[nodiscard]] std::vector<ConditioningSet> follow_up_sets(const Division& division,
                                                          std::span<const ConditioningSet> sets,
                                                          const Model& whole,
                                                          const std::stop_token& stop);

}  // namespace primejump
