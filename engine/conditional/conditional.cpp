#include <primejump/conditional/conditional.hpp>

#include <algorithm>
#include <cmath>

#include "conditional/local_interactions.hpp"
#include "conditional/repair.hpp"
#include "search/memory_shares.hpp"
#include "search/settings.hpp"
#include "supervisor.hpp"

namespace primejump {
namespace {

using Phase = Supervisor::Phase;

// Of the time limit, after which no more strata are searched.
constexpr double strata_share = 0.5;
// Counted work for each second of the time limit, and the most that weighing gets in any case.
constexpr double strata_work_per_second = 2e5;
constexpr double repair_work_per_second = 1.5e5;
constexpr double most_strata_weighing = 2e6;
constexpr double most_final_weighing = 1.5e6;
// compare() turns seconds into its budget.
constexpr double most_verification_seconds = 20;
// Each listed model is verified.
constexpr std::size_t most_listed = 20;
constexpr std::size_t least_listed = 5;
constexpr double least_listed_share = 0.001;
constexpr int largest_hidden = 7;
constexpr std::size_t most_hidden = 1000;

void note_hidden(ConditionalResult& result) {
  std::vector<VariableSet> searched;
  for (const ConditioningSet& set : result.conditioning_sets) {
    if (!set.structure.empty()) {
      searched.push_back(set.variables);
    }
  }
  result.hidden = minimal_hidden_sets(searched, largest_hidden, most_hidden);
  result.lists_all_hidden = !searched.empty() && std::ssize(searched) <= largest_hidden &&
                            result.hidden.size() < most_hidden;
  if (!searched.empty()) {
    result.visible_order = result.hidden.empty() ? largest_hidden : result.hidden[0].size() - 1;
  }
}

/// The variance of a model's log probability, from those of the log Bayes factors.
double log_probability_variance(const Comparison& comparison, std::span<const double> shares,
                                std::size_t model) {
  double variance = 0;
  for (const BayesFactor& factor : comparison.bayes_factors) {
    const double first = shares[factor.numerator];
    const double second = shares[factor.denominator];
    variance += std::pow(factor.log_bayes_factor_se, 2) *
                ((factor.numerator == model ? second : 0) +
                 (factor.denominator == model ? first : 0) - (first * second));
  }
  return std::max(variance, 0.0);
}

/// The listed models share out their fast-grade probability by their verified evidence.
void list_models(ConditionalResult& result, const Weighing& weighing, const Score& score,
                 const SearchOptions& options, const std::stop_token& stop) {
  std::vector<Model> models;
  double listed_share = 0;
  for (std::size_t index = 0; index < std::min(weighing.models.size(), most_listed); ++index) {
    if (index < least_listed || weighing.shares[index] >= least_listed_share) {
      models.push_back(weighing.models[index].model);
      listed_share += weighing.shares[index];
    }
  }
  const Comparison comparison =
      compare(score, models,
              {.verify = options.verify,
               .seed = options.seed,
               .seconds = std::min(options.seconds, most_verification_seconds),
               .threads = options.threads,
               .stop = stop});
  std::vector<double> shares(models.size());
  double log_total = log_zero;
  for (std::size_t index = 0; index < models.size(); ++index) {
    shares[index] =
        comparison.models[index].evidence.log_evidence + weighing.models[index].log_prior;
    log_total = log_add(log_total, shares[index]);
  }
  std::ranges::for_each(shares, [=](double& share) { share = std::exp(share - log_total); });
  for (std::size_t index = 0; index < models.size(); ++index) {
    const double probability = std::min(listed_share * shares[index], 1.0);
    const double error = std::sqrt(log_probability_variance(comparison, shares, index));
    result.models.push_back({.model = models[index],
                             .probability = probability,
                             .probability_se = std::min(probability * error, 0.5),
                             .evidence = comparison.models[index].evidence});
  }
  std::ranges::sort(result.models, {}, [](const RankedModel& ranked) {
    return std::pair(-ranked.probability, -ranked.evidence.log_evidence);
  });
  result.models.resize(std::min<std::size_t>(models.size(), options.listed_models));
  result.unlisted_probability = 1;
  for (const RankedModel& ranked : result.models) {
    result.unlisted_probability = std::max(result.unlisted_probability - ranked.probability, 0.0);
  }
}

ConditionalResult run(const Division& division, const SearchOptions& options,
                      Supervisor& supervisor) {
  const std::stop_token stop = supervisor.stop(Phase::verification);
  const double strata_work = strata_work_per_second * options.seconds;
  const double repair_work = repair_work_per_second * options.seconds;
  const Allowance for_strata{.climbing = strata_work,
                             .weighing = std::min(strata_work / 2, most_strata_weighing),
                             .stop = supervisor.stop(Phase::search)};
  const Allowance for_repair{.climbing = repair_work,
                             .weighing = std::min(repair_work / 2, most_final_weighing),
                             .stop = stop};
  ConditionalResult result;
  result.space = division.target.space->kind();
  result.min_cases = division.min_cases;
  auto& sets = result.conditioning_sets = choose_sets(division, for_strata.stop);
  supervisor.publish({.stage = Progress::Stage::warming_up, .seconds_left = options.seconds});
  search_strata(division, sets, division.smallest, for_strata);
  const bool were_strata_cut_short = for_strata.stop.stop_requested();

  const std::vector<Ascent> ascents = repair(division, sets, for_repair);
  const Weighing weighing = weigh(division.target, ascents, least_listed, for_repair);
  const Model& best = weighing.models.front().model;
  result.combined = combine(division, sets);
  result.combined_log_evidence = division.target.score->log_evidence(result.combined);
  result.is_weighed_fully = weighing.is_complete;

  if (division.given.empty()) {
    std::vector<ConditioningSet> added = follow_up_sets(division, sets, best, stop);
    search_strata(division, added, best,
                  {.climbing = strata_work / 4, .weighing = for_strata.weighing / 2, .stop = stop});
    sets.insert(sets.end(), added.begin(), added.end());
  }
  for (ConditioningSet& set : sets) {
    set.local_interactions = find_local_interactions(division, set, best, stop);
  }
  note_hidden(result);
  supervisor.publish({.stage = Progress::Stage::verifying, .seconds_left = 1});
  list_models(result, weighing, *division.score, options, stop);

  result.interrupted = supervisor.interrupted();
  if (result.interrupted) {
    result.warnings.emplace_back("Interrupted: the strata and the repair may be unfinished.");
  } else if (were_strata_cut_short || stop.stop_requested()) {
    result.warnings.emplace_back(
        "The time limit cut the search short, so better models and more interactions may exist. "
        "Raise search.seconds.");
  } else if (std::ranges::none_of(ascents, &Ascent::is_summit)) {
    result.warnings.emplace_back(
        "The repair spent its budget while the model was still improving. Raise search.seconds.");
  }
  return result;
}

}  // namespace

ConditionalResult search_conditionally(const Problem& problem, const SearchOptions& options,
                                       const Observer& observer) {
  check_resources(options.threads, options.seconds);
  if (problem.score) {
    check_divisible(*problem.score, options.conditional);
  }
  Supervisor supervisor(options.threads, options.seconds, strata_share, observer);
  ConditionalResult result;
  supervisor.run([&] {
    // No chain runs, so their settings must not get in the way.
    const Plan plan = make_plan(problem, {.sampler = Sampler::collapsed,
                                          .memory = options.memory,
                                          .listed_models = options.listed_models});
    const ModelPrior prior = problem.prior.value_or(ModelPrior::usual(plan.space.variable_count()));
    const CachedScore score(*problem.score, MemoryShares(options.memory).scores);
    result =
        run(Division({.space = &plan.space, .prior = &prior, .score = &score}, options.conditional),
            options, supervisor);
  });
  return result;
}

ConditionalResult search_conditionally(const Analysis& analysis, const Observer& observer) {
  const Config& config = analysis.config();
  return config.locating_errors([&] {
    check_complete(analysis.table());
    Problem problem = analysis.problem();
    if (problem.space == Problem().space && !config.origins.contains("search.space")) {
      problem.space = Space::hierarchical;
    }
    return search_conditionally(problem, config.search, observer);
  });
}

}  // namespace primejump
