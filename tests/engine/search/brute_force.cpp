#include "engine/search/brute_force.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/log_math.hpp>

namespace primejump::test {
namespace {

bool is_named(const Problem& problem, const NamedTerms& terms,
              const std::function<bool(const VariableSet&)>& test) {
  return std::ranges::any_of(terms, [&](const std::vector<std::string>& names) {
    return test(find_variables(names, problem.score->variable_names()));
  });
}

bool is_in_space(const Problem& problem, const Model& model) {
  return model.order() <= problem.max_order.value_or(model.order()) &&
         !is_named(problem, problem.require,
                   [&](const VariableSet& term) { return !model.contains(term); }) &&
         !is_named(problem, problem.forbid,
                   [&](const VariableSet& term) { return model.contains(term); }) &&
         (problem.space != Space::graphical || model.is_graphical()) &&
         (problem.space != Space::decomposable || model.is_decomposable());
}

bool is_choice(const Problem& problem, const Model& model, const VariableSet& term) {
  for (const int variable : term) {
    if (!model.contains(term.without(variable))) {
      return false;
    }
  }
  return term.size() <= problem.max_order.value_or(term.size()) &&
         (term.size() == 2 || problem.space == Space::hierarchical) &&
         !is_named(problem, problem.require,
                   [&](const VariableSet& required) { return term.is_subset_of(required); }) &&
         !is_named(problem, problem.forbid,
                   [&](const VariableSet& forbidden) { return forbidden.is_subset_of(term); });
}

double log_prior(const Problem& problem, const Model& model, std::span<const VariableSet> terms) {
  double taken = 0;
  double declined = 0;
  for (const VariableSet& term : terms) {
    (model.contains(term) ? taken : declined) += is_choice(problem, model, term) ? 1 : 0;
  }
  const ModelPrior prior = problem.prior.value_or(ModelPrior());
  const auto [first, second] = prior.parameters();
  switch (prior.kind()) {
    case ModelPrior::Kind::inclusion_probability:
      return (taken * std::log(first)) + (declined * std::log1p(-first));
    case ModelPrior::Kind::beta_binomial:
      return log_gamma(first + taken) + log_gamma(second + declined) -
             log_gamma(first + second + taken + declined);
    case ModelPrior::Kind::custom:
      return prior.log_weight(model);
    default:
      return 0;
  }
}

double from_log_odds(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace

BruteForce::BruteForce(const Problem& problem, const CompareOptions& options) {
  const int count = static_cast<int>(problem.score->variable_names().size());
  interactions_ = terms_of(std::vector{VariableSet::first(count)});
  std::erase_if(interactions_, [](const VariableSet& term) { return term.size() < 2; });
  std::set<Model> all{Model(count)};
  for (const VariableSet& term : interactions_) {
    for (const Model& model : std::vector(all.begin(), all.end())) {
      std::vector<VariableSet> generators = model.generators();
      generators.push_back(term);
      all.emplace(count, generators);
    }
  }
  std::ranges::copy_if(all, std::back_inserter(models_),
                       [&](const Model& model) { return is_in_space(problem, model); });
  for (const ModelEvidence& scored : compare(*problem.score, models_, options).models) {
    log_priors_.push_back(log_prior(problem, scored.model, interactions_));
    log_posteriors_.push_back(log_priors_.back() + scored.evidence.log_evidence);
  }
}

double BruteForce::log_odds(const std::vector<double>& log_weights,
                            const std::function<bool(const Model&)>& event) const {
  double with = log_zero;
  double without = log_zero;
  for (std::size_t index = 0; index < models_.size(); ++index) {
    double& side = event(models_[index]) ? with : without;
    side = log_add(side, log_weights[index]);
  }
  return with - without;
}

double BruteForce::probability(const Model& model) const {
  return from_log_odds(
      log_odds(log_posteriors_, [&](const Model& other) { return other == model; }));
}

double BruteForce::inclusion(const VariableSet& term) const {
  return from_log_odds(
      log_odds(log_posteriors_, [&](const Model& model) { return model.contains(term); }));
}

double BruteForce::prior_inclusion(const VariableSet& term) const {
  return from_log_odds(
      log_odds(log_priors_, [&](const Model& model) { return model.contains(term); }));
}

double BruteForce::log_bayes_factor(const VariableSet& term) const {
  const auto has_term = [&](const Model& model) { return model.contains(term); };
  return log_odds(log_posteriors_, has_term) - log_odds(log_priors_, has_term);
}

Model BruteForce::median_model() const {
  std::vector<VariableSet> terms = interactions_;
  std::erase_if(terms, [&](const VariableSet& term) { return inclusion(term) <= 0.5; });
  return Model(models_.front().variable_count(), terms);
}

}  // namespace primejump::test
