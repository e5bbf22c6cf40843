#include "conditional/repair.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <tbb/parallel_for.h>

#include <primejump/samplers/explore.hpp>
#include <primejump/samplers/hidden_terms.hpp>

namespace primejump {
namespace {

// The neighbours of a model are weighed if it has this share of the weight found.
constexpr double least_expanded_share = 0.002;

}  // namespace

Model combine(const Division& division, std::span<const ConditioningSet> sets) {
  std::vector<Structure> structures{division.target.space->required().generators()};
  structures.reserve(sets.size() + 1);
  for (const ConditioningSet& set : sets) {
    structures.push_back(set.structure);
  }
  return Model(division.table().variable_count(), combine_structures(structures));
}

std::vector<VariableSet> suggested_sets(const Division& division,
                                        std::span<const ConditioningSet> sets) {
  std::set<VariableSet> suggested;
  for (const ConditioningSet& set : sets) {
    for (const VariableSet& generator : set.structure) {
      suggested.insert(generator);
      const auto lacks_it = [&](const Stratum& stratum) {
        return stratum.status == Stratum::Status::searched &&
               !is_within(generator, stratum.structure);
      };
      if (std::ranges::any_of(set.strata, lacks_it)) {
        std::ranges::for_each(set.variables,
                              [&](int variable) { suggested.insert(generator.with(variable)); });
        suggested.insert(generator | set.variables);
      }
    }
  }
  std::erase_if(suggested, [&](const VariableSet& set) {
    return set.size() < 3 || set.size() > most_merged_variables ||
           !division.target.space->allows(set);
  });
  return {suggested.begin(), suggested.end()};
}

std::vector<Ascent> repair(const Division& division, std::span<const ConditioningSet> sets,
                           const Allowance& allowance) {
  const Target& target = division.target;
  std::vector<Model> starts;
  const Model combined = combine(division, sets);
  const auto nearest = target.space->contains(combined) ? std::optional(combined)
                                                        : nearest_model(*target.space, combined);
  if (nearest && target.score->log_evidence(*nearest) != log_zero) {
    starts.push_back(*nearest);
  }
  starts.push_back(division.smallest);
  ClimbOptions options{.hints = suggested_sets(division, sets),
                       .budget = allowance.climbing / static_cast<double>(starts.size()),
                       .stop = allowance.stop};
  const std::vector<VariableSet> parities = find_hidden_terms(target, allowance.stop);
  options.hints.insert(options.hints.end(), parities.begin(), parities.end());
  std::vector<Ascent> ascents(starts.size());
  tbb::parallel_for(std::size_t{0}, starts.size(), [&](std::size_t index) {
    ascents[index] = climb(target, starts[index], options);
  });
  return ascents;
}

Weighing weigh(const Target& target, const std::vector<Ascent>& ascents, std::size_t leaders,
               const Allowance& allowance) {
  std::vector<ScoredModel> tops(ascents.size());
  std::ranges::transform(ascents, tops.begin(), &Ascent::top);
  Exploration found = explore(target, std::move(tops),
                              {.leaders = leaders,
                               .share = least_expanded_share,
                               .budget = allowance.weighing,
                               .stop = allowance.stop});
  Weighing weighing{.models = std::move(found.models),
                    .shares = {},
                    .is_complete = found.is_complete && !allowance.stop.stop_requested() &&
                                   std::ranges::any_of(ascents, &Ascent::is_summit)};
  double log_total = log_zero;
  for (const ScoredModel& scored : weighing.models) {
    log_total = log_add(log_total, scored.log_posterior());
  }
  weighing.shares.reserve(weighing.models.size());
  for (const ScoredModel& scored : weighing.models) {
    weighing.shares.push_back(std::exp(scored.log_posterior() - log_total));
  }
  return weighing;
}

}  // namespace primejump
