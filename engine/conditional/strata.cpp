#include "conditional/strata.hpp"

#include <algorithm>

#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <primejump/samplers/hidden_terms.hpp>

#include "conditional/repair.hpp"
#include "conditional/slice.hpp"

namespace primejump {
namespace {

constexpr double firm_probability = 0.95;
constexpr std::size_t cache_bytes = std::size_t{1} << 22U;
// Beyond this many variables, looking for parities in every stratum takes longer than its search.
constexpr int most_for_hidden_terms = 10;

Structure firm_terms(const Weighing& weighing) {
  Structure candidates = weighing.models.front().model.generators();
  Structure firm;
  // A generator that is in doubt may still have faces that are not.
  while (!candidates.empty()) {
    Structure faces;
    for (const VariableSet& term : candidates) {
      double probability = 0;
      for (std::size_t index = 0; index < weighing.models.size(); ++index) {
        probability += weighing.models[index].model.contains(term) ? weighing.shares[index] : 0;
      }
      if (term.size() > 1 && probability >= firm_probability) {
        firm.push_back(term);
      } else if (term.size() > 2 && term.size() <= most_merged_variables) {
        std::ranges::for_each(term, [&](int variable) { faces.push_back(term.without(variable)); });
      }
    }
    candidates = maximal_sets(std::move(faces));
  }
  return maximal_sets(std::move(firm));
}

void search_stratum(const Division& division, Stratum& stratum, const Model& whole_start,
                    const Allowance& allowance) {
  const Slice slice(division, stratum.levels);
  stratum.status = Stratum::Status::searched;
  stratum.constant = slice.constant();
  if (!slice.kept().empty()) {
    const auto score = slice.score();
    const CachedScore cached(*score, cache_bytes);
    const ModelSpace space = slice.space();
    // A function of whole models says nothing about a stratum's.
    const ModelPrior prior = division.target.prior->kind() == ModelPrior::Kind::custom
                                 ? ModelPrior::usual(division.table().variable_count())
                                 : *division.target.prior;
    const Target target{.space = &space, .prior = &prior, .score = &cached};
    Model start = slice.restrict(whole_start);
    if (cached.log_evidence(start) == log_zero) {
      start = slice.restrict(division.smallest);
    }
    ClimbOptions options{.budget = allowance.climbing, .stop = allowance.stop};
    if (slice.kept().size() <= most_for_hidden_terms) {
      options.hints = find_hidden_terms(target, allowance.stop);
    }
    const Weighing weighing = weigh(target, {climb(target, start, options)}, 1, allowance);
    stratum.structure = slice.widen(weighing.models.front().model.generators());
    stratum.log_evidence = weighing.models.front().log_evidence;
    stratum.probability = weighing.shares.front();
    stratum.is_weighed_fully = weighing.is_complete;
    stratum.firm = slice.widen(firm_terms(weighing));
  }
  for (const int variable : stratum.constant) {
    stratum.structure.push_back({variable});
  }
  std::ranges::sort(stratum.structure);
}

}  // namespace

void search_strata(const Division& division, std::span<ConditioningSet> sets, const Model& start,
                   const Allowance& allowance) {
  std::vector<Stratum*> large;
  for (ConditioningSet& set : sets) {
    set.strata = list_strata(division, set.variables);
    for (Stratum& stratum : set.strata) {
      if (stratum.cases >= division.min_cases) {
        stratum.status = Stratum::Status::out_of_time;
        large.push_back(&stratum);
      }
    }
  }
  const auto count = static_cast<double>(std::max<std::size_t>(large.size(), 1));
  const Allowance each{.climbing = allowance.climbing / count,
                       .weighing = allowance.weighing / count,
                       .stop = allowance.stop};
  tbb::parallel_for_each(large, [&](Stratum* stratum) {
    if (!allowance.stop.stop_requested()) {
      // A thread that waits within one stratum must not take up another, with all its memory.
      tbb::this_task_arena::isolate([&] { search_stratum(division, *stratum, start, each); });
    }
  });
  for (ConditioningSet& set : sets) {
    std::vector<Structure> structures(set.strata.size());
    std::ranges::transform(set.strata, structures.begin(), &Stratum::structure);
    set.structure = combine_structures(structures);
  }
}

}  // namespace primejump
