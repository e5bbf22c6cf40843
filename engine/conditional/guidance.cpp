#include "conditional/guidance.hpp"

#include <algorithm>

#include "conditional/repair.hpp"

namespace primejump {
namespace {

// Counted work for each second of the time limit.
constexpr double strata_work_per_second = 5e4;
constexpr double repair_work_per_second = 1.5e5;
// Strata are too small to show every term, so even one that none has is often kept.
constexpr double least_support = 0.25;
constexpr double most_support = 0.95;

/// By the share of the cases, among the strata that could show the term, in those that do.
double support_of(const VariableSet& term, std::span<const ConditioningSet> sets) {
  double able = 0;
  double showing = 0;
  for (const ConditioningSet& set : sets) {
    for (const Stratum& stratum : set.strata) {
      if (stratum.status == Stratum::Status::searched && !term.intersects(set.variables)) {
        able += stratum.cases;
        showing += is_within(term, stratum.structure) ? stratum.cases : 0;
      }
    }
  }
  return able > 0 ? least_support + ((most_support - least_support) * showing / able)
                  : Guide().support_of(term);
}

}  // namespace

Guidance find_guidance(const Target& target, const SearchOptions& options,
                       const std::stop_token& stop) {
  const Division division(target, options.conditional);
  std::vector<ConditioningSet> sets = choose_sets(division, stop);
  search_strata(division, sets, division.smallest,
                {.climbing = strata_work_per_second * options.seconds, .stop = stop});
  const Allowance allowance{.climbing = repair_work_per_second * options.seconds, .stop = stop};
  Model start = weigh(target, repair(division, sets, allowance), 1, allowance).models.front().model;

  auto guide = std::make_shared<Guide>(Guide{.sets = suggested_sets(division, sets)});
  for (const VariableSet& generator : start.generators()) {
    if (generator.size() > 2 && generator.size() <= most_merged_variables &&
        std::ranges::count(guide->sets, generator) == 0) {
      guide->sets.push_back(generator);
    }
  }
  for (const VariableSet& term : terms_of(guide->sets)) {
    if (term.size() > 1) {
      guide->support[term] = support_of(term, sets);
    }
  }
  return {.start = std::move(start), .guide = std::move(guide)};
}

}  // namespace primejump
