#include <primejump/parameters/average.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <unordered_map>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "evidence/conjugate.hpp"
#include "parameters/baselines.hpp"
#include "parameters/hidden_draws.hpp"
#include "parameters/posterior_table.hpp"
#include "parameters/summaries.hpp"
#include "parameters/zeros.hpp"
#include "supervisor.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr int least_draws = 20;
constexpr int fair_draws = 400;
constexpr int usual_draws = 4000;
constexpr int most_draws = 1'000'000;
constexpr double most_model_parameters = 400'000;
constexpr double most_values = 1U << 23U;
// Microseconds to summarise and write one value of one draw.
constexpr double value_cost = 0.1;
// Of the search's work, and of its time limit.
constexpr double work_share = 0.1;
constexpr double time_share = 0.05;
constexpr double least_budget = 2000;

struct ChainDraw {
  const Draw* draw;
  int chain;
};

/// The numbers below `count`, in an order whose every beginning is spread evenly.
std::vector<int> spread_order(std::size_t count) {
  std::vector<int> order{0};
  for (std::size_t step = std::bit_ceil(count) / 2; step > 0; step /= 2) {
    const std::size_t filled = order.size();
    for (std::size_t index = 0; index < filled; ++index) {
      order.push_back(order[index] + static_cast<int>(step));
    }
  }
  std::erase_if(order, [=](std::size_t number) { return number >= count; });
  return order;
}

/// As many draws as were asked for, or else as the budget allows. Nothing if the models are too
/// large.
std::optional<DrawPlan> plan_draws(std::span<const ChainDraw> draws, const Margins& margins,
                                   std::optional<int> wanted, double budget,
                                   const std::stop_token& stop) {
  DrawPlan plan;
  const auto wants_more = [&] {
    if (wanted) {
      return plan.size() < *wanted && plan.value_count() < 16 * most_values;
    }
    const double cost = plan.cost() + (value_cost * plan.value_count());
    // Intervals from very few draws are of no use, so those may overrun.
    const double allowed = plan.size() < fair_draws ? (1.5 * budget) + 50'000 : budget;
    return plan.size() < least_draws ||
           (plan.size() < usual_draws && cost < allowed && plan.value_count() < most_values);
  };
  const std::vector<int> order = spread_order(draws.size());
  int refused = 0;
  for (std::size_t turn = 0; wants_more() && (plan.size() == 0 || !stop.stop_requested()); ++turn) {
    const int position = order[turn % order.size()];
    const ChainDraw& chosen = draws[position];
    const bool is_added = plan.add({.model = &chosen.draw->model,
                                    .margins = &margins,
                                    .chain = chosen.chain,
                                    .position = position,
                                    .weight = std::exp(std::max(chosen.draw->log_weight, -300.0))},
                                   most_model_parameters);
    // A model that is hardly ever drawn need not cost the whole average.
    if (!is_added && ++refused > 1 + (plan.size() / 100)) {
      return std::nullopt;
    }
  }
  return plan;
}

// The search knows the probabilities of its best models far better than these few draws do.
void match_listed_models(ParameterDraws& drawn, std::span<const ChainDraw> draws,
                         const Result& result) {
  constexpr double least_expected = 5;
  std::unordered_map<Model, std::size_t> strata;
  // The last is that of all the other models.
  std::vector<double> targets;
  for (const RankedModel& ranked : result.models) {
    if (ranked.probability * static_cast<double>(drawn.draws.size()) >= least_expected) {
      strata.emplace(ranked.model, targets.size());
      targets.push_back(ranked.probability);
    }
  }
  std::vector<std::size_t> stratum_of;
  stratum_of.reserve(drawn.draws.size());
  std::vector<double> weights(targets.size() + 1);
  for (const ParameterDraws::Draw& draw : drawn.draws) {
    const auto found = strata.find(draws[draw.position].draw->model);
    stratum_of.push_back(found == strata.end() ? targets.size() : found->second);
    weights[stratum_of.back()] += draw.weight;
  }
  double rest = 1;
  for (std::size_t stratum = 0; stratum < targets.size(); ++stratum) {
    rest -= weights[stratum] > 0 ? targets[stratum] : 0;
  }
  targets.push_back(std::max(rest, 1e-9));
  for (std::size_t index = 0; index < stratum_of.size(); ++index) {
    drawn.draws[index].weight *= targets[stratum_of[index]] / weights[stratum_of[index]];
  }
}

std::optional<TermProbability> reported_probability(const Result& result, const VariableSet& term) {
  if (term.size() == 1) {
    return TermProbability();
  }
  const std::vector<Inclusion>& listed = term.size() == 2 ? result.edges : result.terms;
  const auto found = term.size() == 2
                         ? std::ranges::lower_bound(listed, term, {}, &Inclusion::variables)
                         : std::ranges::find(listed, term, &Inclusion::variables);
  if (found == listed.end()) {
    return std::nullopt;
  }
  return TermProbability{.probability = std::min(found->probability, 1.0),
                         .se = found->probability_se};
}

/// In rough microseconds. An enumeration counts none, but no model or step is free.
double search_work(const Result& result) {
  const Diagnostics& counts = result.diagnostics;
  const double least = result.sampler == Sampler::enumerate
                           ? 2 * static_cast<double>(counts.models_weighed)
                           : 0.05 * static_cast<double>(counts.steps) * counts.chains;
  return std::max(counts.work, least);
}

ParameterTable summarise(const ParameterDraws& drawn, const Result& result,
                         const Baselines& baselines, const ParameterOptions& options) {
  return summarise_parameters(
      drawn, baselines.variables(),
      {.probability_of =
           [&](const VariableSet& term) { return reported_probability(result, term); },
       .most_strata = 1,
       .most_parameters = 20'000,
       .most_drawn_values = options.draws ? most_values : 1e6});
}

double budget_for(const Result& result, const SearchOptions& search) {
  const double budget = least_budget + (work_share * search_work(result));
  return search.steps ? budget : std::min(budget, 1e6 * time_share * search.seconds);
}

void average_hidden(Result& result, std::span<const HiddenDraw> hidden, const ConjugateScore& score,
                    const SearchOptions& search, const ParameterOptions& options,
                    const std::stop_token& stop) {
  const Baselines baselines(score.table(), options.baseline);
  ParameterDraws drawn = draw_hidden_parameters(hidden, result.sampler, score, baselines,
                                                {.draws = options.draws,
                                                 .budget = budget_for(result, search),
                                                 .seed = search.seed,
                                                 .stop = stop});
  if (std::ssize(drawn.draws) < least_draws) {
    result.warnings.emplace_back(
        "Parameters were not averaged, because the run was cut short or the models are too large. "
        "Raise search.seconds, or set search.max_order.");
    return;
  }
  keep_identified(drawn);
  // These draws were kept apart from the models' own, so each names one that has its model.
  std::unordered_map<Model, int> numbers;
  for (int number = 0; const std::vector<Draw>& chain : result.draws) {
    std::ranges::for_each(chain, [&](const Draw& draw) { numbers.emplace(draw.model, number++); });
  }
  for (ParameterDraws::Draw& draw : drawn.draws) {
    const auto found = numbers.find(hidden[draw.position].snapshot->model);
    draw.position = found == numbers.end() ? -1 : found->second;
  }
  result.parameters = summarise(drawn, result, baselines, options);
}

void average(Result& result, const ConjugateScore& score, const SearchOptions& search,
             const ParameterOptions& options, const Supervisor& supervisor) {
  if (result.hidden) {
    average_hidden(result, result.hidden->draws, score, search, options,
                   supervisor.stop(Supervisor::Phase::report));
    return;
  }
  std::vector<ChainDraw> draws;
  for (int chain = 0; chain < std::ssize(result.draws); ++chain) {
    for (const Draw& draw : result.draws[chain]) {
      draws.push_back({.draw = &draw, .chain = chain});
    }
  }
  if (draws.empty()) {
    return;
  }
  const Baselines baselines(score.table(), options.baseline);
  const Margins margins = remembered_margins(baselines.apply(score.margins(Side::posterior)));
  const double budget = budget_for(result, search);
  const std::optional<DrawPlan> plan =
      plan_draws(draws, margins, options.draws, budget, supervisor.stop(Supervisor::Phase::search));
  if (!plan) {
    result.warnings.push_back(
        fmt::format("Parameters were not averaged, because the models have more than {} each. Set "
                    "search.max_order for smaller ones.",
                    with_commas(most_model_parameters)));
    return;
  }
  const std::stop_token stop = supervisor.stop(Supervisor::Phase::report);
  const double mixing_work = std::max(budget, options.draws ? 4 * plan->cost() : 0) / plan->size();
  ParameterDraws drawn = plan->run(
      conjugate_draws(search.seed, Purpose::parameters, {.most_work = mixing_work, .stop = stop}),
      stop);
  // A stop loses whole models, and the rest would give a biased average.
  if (std::ssize(drawn.draws) < std::max(plan->size(), 2)) {
    result.warnings.emplace_back(
        "Parameters were not averaged, because the run was cut short. Raise search.seconds.");
    return;
  }
  keep_identified(drawn);
  match_listed_models(drawn, draws, result);
  result.parameters = summarise(drawn, result, baselines, options);
}

}  // namespace

void check(const ParameterOptions& options, const Table& table) {
  const int draws = options.draws.value_or(0);
  if (draws != 0 && (draws < least_draws || draws > most_draws)) {
    throw SettingError("parameters.draws",
                       fmt::format("{} is out of range. Give {} to {}, or 0 for no averaging.",
                                   draws, least_draws, with_commas(most_draws)));
  }
  const Baselines known(table, options.baseline);
}

void average_parameters(Result& result, const Score& score, const SearchOptions& search,
                        const ParameterOptions& options, const std::stop_token& stop) {
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  if (conjugate == nullptr || options.draws == 0) {
    return;
  }
  check(options, conjugate->table());
  // Counted work plans the draws. The clock only guards against a plan that is far out.
  constexpr double least_seconds = 2;
  const double left = std::max(
      {search.seconds - result.timing.seconds, time_share * search.seconds, least_seconds});
  Supervisor supervisor(search.threads,
                        search.steps || options.draws ? std::nullopt : std::optional(left), 0.3,
                        {.stop = stop});
  supervisor.run([&] { average(result, *conjugate, search, options, supervisor); });
  if (stop.stop_requested()) {
    result.stop_reason = StopReason::interrupted;
  }
  result.timing.averaging_seconds = supervisor.seconds_elapsed();
  result.timing.seconds += result.timing.averaging_seconds;
}

}  // namespace primejump
