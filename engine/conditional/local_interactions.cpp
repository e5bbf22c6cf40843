#include "conditional/local_interactions.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "conditional/contrast.hpp"
#include "conditional/slice.hpp"

namespace primejump {
namespace {

// Odds of a thousand to one, since many strata and terms are tried.
constexpr double least_log_ratio = 6.9;
// The largest few tell the strength of an interaction well enough.
constexpr std::size_t most_holders = 4;
constexpr std::size_t most_follow_ups = 3;
constexpr double most_term_cells = 1e5;

/// The log likelihood ratio for absence, or 0 if the stratum does not show it.
double absence(const StratumContrast& contrast, std::span<const Stratum* const> holders,
               const Stratum& other) {
  if (contrast.is_significant(contrast.gain(other))) {
    return 0;
  }
  const double log_ratio = contrast.log_absence_ratio(holders, other);
  return log_ratio >= least_log_ratio ? log_ratio : 0;
}

void judge(const Division& division, const ConditioningSet& set, const Structure& background,
           LocalInteraction& interaction) {
  const VariableSet& term = interaction.variables;
  std::vector<const Stratum*> holders;
  for (int index = 0; index < std::ssize(set.strata); ++index) {
    if (is_within(term, set.strata[index].firm)) {
      interaction.present.push_back(index);
      holders.push_back(&set.strata[index]);
    }
  }
  std::ranges::sort(holders, std::greater(),
                    [](const Stratum* stratum) { return std::pair(stratum->cases, stratum); });
  holders.resize(std::min(holders.size(), most_holders));
  const StratumContrast contrast(division, set.variables, term, background);
  for (int index = 0; index < std::ssize(set.strata); ++index) {
    const Stratum& stratum = set.strata[index];
    if (is_within(term, stratum.firm)) {
      continue;
    }
    const bool may_lack_it = stratum.status == Stratum::Status::searched &&
                             !is_within(term, stratum.structure) &&
                             !term.intersects(stratum.constant);
    const double log_ratio = may_lack_it ? absence(contrast, holders, stratum) : 0;
    if (log_ratio > 0) {
      interaction.log_likelihood_ratio =
          interaction.absent.empty() ? log_ratio
                                     : std::min(interaction.log_likelihood_ratio, log_ratio);
    }
    (log_ratio > 0 ? interaction.absent : interaction.undecided).push_back(index);
  }
}

/// The clearest absence, at any level of the variable, of what is left of a generator.
double clearest_absence(const Division& division, int variable, const Model& whole,
                        const std::stop_token& stop) {
  std::vector<Stratum> strata = list_strata(division, {variable});
  std::erase_if(strata, [&](const Stratum& stratum) { return stratum.cases < division.min_cases; });
  double clearest = 0;
  for (const VariableSet& generator : generator_roles(whole.generators(), {variable}).remaining) {
    const VariableSet term = generator.without(variable);
    if (strata.size() < 2 || term.size() < 2 || stop.stop_requested() ||
        division.table().cell_count(term) > most_term_cells) {
      continue;
    }
    const StratumContrast contrast(division, {variable}, term, whole.generators());
    std::vector<double> gains(strata.size());
    std::ranges::transform(strata, gains.begin(),
                           [&](const Stratum& stratum) { return contrast.gain(stratum); });
    const std::vector<const Stratum*> holder{
        &strata[std::ranges::max_element(gains) - gains.begin()]};
    for (std::size_t index = 0; index < strata.size(); ++index) {
      if (contrast.is_significant(std::ranges::max(gains)) &&
          !contrast.is_significant(gains[index])) {
        clearest = std::max(clearest, absence(contrast, holder, strata[index]));
      }
    }
  }
  return clearest;
}

}  // namespace

std::vector<LocalInteraction> find_local_interactions(const Division& division,
                                                      const ConditioningSet& set,
                                                      const Model& whole,
                                                      const std::stop_token& stop) {
  std::set<VariableSet> terms;
  for (const Stratum& stratum : set.strata) {
    terms.insert(stratum.firm.begin(), stratum.firm.end());
  }
  std::vector<LocalInteraction> interactions;
  for (const VariableSet& term : terms) {
    if (division.table().cell_count(term) <= most_term_cells) {
      interactions.push_back({.variables = term});
    }
  }
  const Structure background = combine_structures(std::vector{set.structure, whole.generators()});
  tbb::parallel_for_each(interactions, [&](LocalInteraction& interaction) {
    if (!stop.stop_requested()) {
      judge(division, set, background, interaction);
    }
  });
  std::erase_if(interactions, [](const LocalInteraction& each) { return each.absent.empty(); });
  std::ranges::sort(interactions, {}, [](const LocalInteraction& each) {
    return std::pair(-each.log_likelihood_ratio, each.variables);
  });
  return interactions;
}

std::vector<ConditioningSet> follow_up_sets(const Division& division,
                                            std::span<const ConditioningSet> sets,
                                            const Model& whole, const std::stop_token& stop) {
  std::vector<std::pair<double, int>> ranked(whole.variable_count());
  tbb::parallel_for(0, whole.variable_count(), [&](int variable) {
    const bool is_a_set =
        std::ranges::find(sets, VariableSet{variable}, &ConditioningSet::variables) != sets.end();
    ranked[variable] = {is_a_set ? 0 : -clearest_absence(division, variable, whole, stop),
                        variable};
  });
  std::ranges::sort(ranked);
  std::vector<ConditioningSet> added;
  for (const auto& [minus_log_ratio, variable] : ranked) {
    if (minus_log_ratio < 0 && added.size() < most_follow_ups) {
      added.push_back({.variables = {variable}, .origin = ConditioningSet::Origin::follow_up});
    }
  }
  return added;
}

}  // namespace primejump
