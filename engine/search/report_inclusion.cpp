#include <algorithm>
#include <cmath>
#include <cstddef>

#include <tbb/parallel_for.h>

#include "search/findings.hpp"
#include "search/prior_inclusion.hpp"
#include "search/rare_side.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_listed_terms = 1000;
// Below this probability of one side, the weighted models are too few to give the odds.
constexpr double rare = 1e-4;

double log_odds_of(double probability) { return std::log(probability) - std::log1p(-probability); }

Inclusion describe(const VariableSet& term, const Findings& findings) {
  const ModelSpace& space = *findings.target.space;
  if (const bool required =
          !space.constraints().required.empty() && space.required().contains(term);
      required || !space.allows(term)) {
    return {.variables = term,
            .prior = required ? 1 : 0,
            .probability = required ? 1.0 : 0.0,
            .bayes_factor_note = required ? "the term is required" : "the term is ruled out",
            .mixing = Mixing::fixed};
  }
  Inclusion result{.variables = term,
                   .probability_se = findings.uncertainty.unseen,
                   .chain_se = findings.chain_uncertainty.unseen,
                   .mixing = findings.agreement ? Mixing::constant : Mixing::enumerated};
  if (const auto number = findings.posterior.terms().find(term)) {
    result.probability = findings.posterior.inclusion()[*number];
    result.probability_se = findings.uncertainty.terms[*number];
    result.chain_se = findings.chain_uncertainty.terms[*number];
    if (const auto convergence =
            findings.agreement ? findings.agreement->terms[*number] : std::nullopt) {
      result.mixing = chains_disagree(*convergence) ? Mixing::chains_disagree : Mixing::varies;
      result.rhat = convergence->rhat;
      result.ess = convergence->ess;
    }
  }
  return result;
}

std::vector<VariableSet> likeliest_higher_terms(const Posterior& posterior) {
  std::vector<std::pair<double, VariableSet>> ranked;
  for (int number = 0; number < posterior.terms().size(); ++number) {
    if (const VariableSet& term = posterior.terms().term(number); term.size() > 2) {
      ranked.emplace_back(-posterior.inclusion()[number], term);
    }
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most_listed_terms));
  std::vector<VariableSet> terms(ranked.size());
  std::ranges::transform(ranked, terms.begin(), [](const auto& entry) { return entry.second; });
  return terms;
}

Model median_model(const Posterior& posterior, int variable_count) {
  std::vector<VariableSet> terms;
  for (int number = 0; number < posterior.terms().size(); ++number) {
    if (posterior.inclusion()[number] > 0.5) {
      terms.push_back(posterior.terms().term(number));
    }
  }
  return Model(variable_count, std::move(terms));
}

void set_bayes_factor(Inclusion& term, double log_odds) {
  if (term.prior > 0 && term.prior < 1) {
    term.log_bayes_factor = log_odds - log_odds_of(term.prior.value_or(0));
  } else if (term.prior) {
    term.bayes_factor_note = "the space or the prior leaves no choice about the term";
  }
}

void settle_rare_terms(std::span<Inclusion* const> terms, const Findings& findings,
                       const Verifier& verifier, const InclusionOptions& options) {
  if (terms.empty() || !findings.posterior.has_scores()) {
    for (Inclusion* term : terms) {
      term->bayes_factor_note = term->probability < 0.5
                                    ? "too few draws had the term to give its odds"
                                    : "too few draws lacked the term to give its odds";
    }
    return;
  }
  const RareSide side(findings.posterior, findings.target,
                      options.budget / static_cast<double>(terms.size()), options.stop);
  tbb::parallel_for(std::size_t{0}, terms.size(), [&](std::size_t index) {
    Inclusion& term = *terms[index];
    const bool rare_side_has_it = term.probability < 0.5;
    const auto found = side.find(term.variables, rare_side_has_it);
    if (!found) {
      term.bayes_factor_note = rare_side_has_it ? "no model with the term was scored"
                                                : "no model without the term was scored";
      return;
    }
    double log_odds = found->log_odds;
    if (found->model) {
      log_odds += findings.log_weight_of(found->model->model, verifier);
    }
    log_odds = rare_side_has_it ? log_odds : -log_odds;
    set_bayes_factor(term, log_odds);
    if (findings.agreement) {
      term.bayes_factor_note = "rough: from the best models with and without the term";
    }
  });
}

}  // namespace

void report_inclusion(Result& result, const Findings& findings, const Verifier& verifier,
                      const InclusionOptions& options) {
  const int variable_count = findings.target.space->variable_count();
  for (int first = 0; first < variable_count; ++first) {
    for (int second = first + 1; second < variable_count; ++second) {
      result.edges.push_back(describe({first, second}, findings));
    }
  }
  for (const VariableSet& term : likeliest_higher_terms(findings.posterior)) {
    result.terms.push_back(describe(term, findings));
  }
  result.median_model = median_model(findings.posterior, variable_count);

  std::vector<Inclusion*> open;
  for (auto* list : {&result.edges, &result.terms}) {
    for (Inclusion& term : *list) {
      if (term.mixing != Mixing::fixed) {
        open.push_back(&term);
      }
    }
  }
  set_prior_inclusion(open, findings.target, options.seed, options.stop);
  std::vector<Inclusion*> lopsided;
  for (Inclusion* term : open) {
    if (std::min(term->probability, 1 - term->probability) < rare && term->prior > 0 &&
        term->prior < 1) {
      lopsided.push_back(term);
    } else {
      set_bayes_factor(*term, log_odds_of(term->probability));
    }
  }
  settle_rare_terms(lopsided, findings, verifier, options);
}

}  // namespace primejump
