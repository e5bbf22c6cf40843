#include "search/prior_inclusion.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>

#include <primejump/samplers/ensemble.hpp>
#include <primejump/samplers/explore.hpp>

#include "search/agreement.hpp"
#include "search/posterior.hpp"
#include "search/uncertainty.hpp"

namespace primejump {
namespace {

using Kind = ModelPrior::Kind;

constexpr std::size_t most_enumerated = 40'000;
// Beyond these widths the prior's typical model is so dense that chains on it don't settle.
constexpr int most_graph_variables = 32;
constexpr int most_hierarchical_variables = 10;
// A simulated probability is kept if its odds have at most this relative error.
constexpr double worst_odds_error = 0.3;
constexpr double log_negligible = -6;

/// Whether a term is in exactly when each of some independent choices was taken.
bool has_closed_form(const ModelSpace& space, const ModelPrior& prior) {
  const Constraints& constraints = space.constraints();
  if (prior.kind() == Kind::custom || space.kind() == Space::decomposable) {
    return false;
  }
  if (space.kind() == Space::hierarchical) {
    return prior.kind() != Kind::uniform || (constraints.max_order && *constraints.max_order <= 2);
  }
  return constraints.max_order.value_or(space.variable_count()) >= space.variable_count() &&
         std::ranges::all_of(constraints.forbidden,
                             [](const VariableSet& term) { return term.size() == 2; });
}

double closed_form(const ModelSpace& space, const ModelPrior& prior, const VariableSet& term) {
  const auto choices =
      term.size() == 2
          ? 1
          : std::ranges::count_if(terms_of({&term, 1}), [&](const VariableSet& subset) {
              return subset.size() > 1 &&
                     (subset.size() == 2 || space.kind() == Space::hierarchical) &&
                     (space.constraints().required.empty() || !space.required().contains(subset));
            });
  const ModelPrior fair;
  return std::exp((prior.kind() == Kind::uniform ? fair : prior)
                      .log_weight(Choices{.included = static_cast<int>(choices)}));
}

void enumerate_prior(std::span<Inclusion* const> terms, const Target& target,
                     std::vector<Model> models) {
  std::vector<ScoredModel> scored;
  scored.reserve(models.size());
  for (Model& model : models) {
    scored.push_back(score_model(target, std::move(model)));
  }
  const Posterior prior(std::move(scored));
  std::vector<std::size_t> counts(prior.terms().size());
  for (std::size_t model = 0; model < models.size(); ++model) {
    std::ranges::for_each(prior.terms().terms_of_model(model), [&](int term) { ++counts[term]; });
  }
  for (Inclusion* term : terms) {
    const auto number = prior.terms().find(term->variables);
    term->prior = 0;
    if (number) {
      term->prior = counts[*number] == models.size() ? 1 : prior.inclusion()[*number];
    }
  }
}

struct Estimate {
  double probability = 0;
  double error = 0;
};

/// Where all terms of one order are alike, each draw's share of them is a far steadier estimate.
std::vector<std::vector<double>> shares_of_order(const Posterior& prior, int order,
                                                 int variable_count) {
  double possible = 1;
  for (int chosen = 0; chosen < order; ++chosen) {
    possible *= (variable_count - chosen) / (chosen + 1.0);
  }
  std::vector<std::vector<double>> shares;
  for (const std::vector<int>& chain : prior.draws()) {
    std::vector<double>& series = shares.emplace_back();
    for (const int draw : chain) {
      const auto count = std::ranges::count_if(prior.terms().terms_of_model(draw), [&](int term) {
        return prior.terms().term(term).size() == order;
      });
      series.push_back(static_cast<double>(count) / possible);
    }
  }
  return shares;
}

Estimate pooled_estimate(const std::vector<std::vector<double>>& shares) {
  double total = 0;
  for (const std::vector<double>& series : shares) {
    total += std::reduce(series.begin(), series.end());
  }
  return {total / static_cast<double>(shares.size() * shares.front().size()),
          standard_error_of_mean(shares)};
}

bool is_symmetric(const Target& target) {
  const Constraints& constraints = target.space->constraints();
  return target.prior->kind() != Kind::custom && constraints.required.empty() &&
         constraints.forbidden.empty();
}

Agreement agreement_of(const Posterior& prior, const Target& target) {
  if (!is_symmetric(target)) {
    return measure_agreement(prior);
  }
  const Convergence edges = diagnose(shares_of_order(prior, 2, target.space->variable_count()));
  constexpr double enough_draws = 200;
  return {.terms = {},
          .max_rhat = edges.rhat,
          .min_ess = edges.ess,
          .needed_ess = enough_draws,
          .has_enough_draws = edges.ess.has_value()};
}

std::optional<Posterior> simulate(const Target& target, std::uint64_t seed,
                                  const std::stop_token& stop) {
  const ModelSpace& space = *target.space;
  const Connectivity connectivity = check_connectivity(space);
  const int most_variables =
      space.kind() == Space::hierarchical ? most_hierarchical_variables : most_graph_variables;
  if (space.variable_count() > most_variables ||
      connectivity.verdict != Connectivity::Verdict::connected) {
    return std::nullopt;
  }
  Ensemble ensemble(
      target, connectivity.model,
      {.seed = seed, .purpose = Purpose::prior_chain, .temper = false, .trace_capacity = 1024});
  // A beta-binomial prior can have a second mode at the densest model, which chains must not miss.
  const Model saturated(space.variable_count(), {VariableSet::first(space.variable_count())});
  const ScoredModel densest = score_model(target, nearest_model(space, saturated).value());
  if (densest.log_prior > score_model(target, connectivity.model).log_prior + log_negligible) {
    ensemble.move_chain(0, densest.model);
  }
  constexpr int rounds = 4;
  constexpr std::int64_t first_sweeps = 500;
  for (std::int64_t round = 0, steps = first_sweeps * ensemble.sweep_steps();
       round < rounds && !stop.stop_requested(); ++round, steps *= 2) {
    ensemble.run(steps / 4, stop);
    ensemble.start_round();
    ensemble.expect(steps);
    ensemble.run(steps, stop);
    Posterior prior(ensemble.round().traces, {}, {});
    if (const Agreement agreement = agreement_of(prior, target);
        round + 1 == rounds ? agreement.is_fair() : agreement.is_good()) {
      return prior;
    }
  }
  return std::nullopt;
}

void simulate_prior(std::span<Inclusion* const> terms, const Target& target, std::uint64_t seed,
                    const std::stop_token& stop) {
  const std::optional<Posterior> prior = simulate(target, seed, stop);
  if (!prior) {
    std::ranges::for_each(terms, [](Inclusion* term) {
      term->bayes_factor_note =
          "the prior odds have no formula in this space, and could not be simulated";
    });
    return;
  }
  const Uncertainty uncertainty = chain_uncertainty(*prior, {});
  std::map<int, Estimate> by_order;
  for (Inclusion* term : terms) {
    const int order = term->variables.size();
    Estimate estimate;
    if (is_symmetric(target)) {
      if (!by_order.contains(order)) {
        by_order[order] =
            pooled_estimate(shares_of_order(*prior, order, target.space->variable_count()));
      }
      estimate = by_order[order];
    } else if (const auto number = prior->terms().find(term->variables)) {
      estimate = {prior->inclusion()[*number], uncertainty.terms[*number]};
    }
    if (estimate.error < worst_odds_error * estimate.probability * (1 - estimate.probability)) {
      term->prior = estimate.probability;
      term->prior_se = estimate.error;
    } else {
      term->bayes_factor_note = "the prior probability is too near 0 or 1 to be simulated";
    }
  }
}

}  // namespace

void set_prior_inclusion(std::span<Inclusion* const> terms, const Target& target,
                         std::uint64_t seed, const std::stop_token& stop) {
  const Target prior_only{.space = target.space, .prior = target.prior};
  if (has_closed_form(*target.space, *target.prior)) {
    for (Inclusion* term : terms) {
      term->prior = closed_form(*target.space, *target.prior, term->variables);
    }
  } else if (auto models = enumerate_models(*target.space, most_enumerated)) {
    enumerate_prior(terms, prior_only, std::move(*models));
  } else {
    simulate_prior(terms, prior_only, seed, stop);
  }
}

}  // namespace primejump
