#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numbers>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/evidence/evidence.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/cached_score.hpp>
#include <primejump/samplers/log_math.hpp>

#include "evidence/verifier.hpp"
#include "supervisor.hpp"

namespace primejump {
namespace {

// Integrals get this much counted work for each second of the time limit.
constexpr double budget_per_second = 1e5;

/// Adds the effects on a log Bayes factor, or without a denominator on a log evidence, unless it is
/// precise enough. Draws can't make up for a part that is beyond verification.
void add_effects(const Verifier& verifier, const Parts& numerator, const Parts& denominator,
                 double target, std::span<double> effects) {
  if (standard_error(verifier.errors(numerator, denominator)) <=
      std::max(target, 1.1 * verifier.predicted_error(numerator, denominator))) {
    return;
  }
  std::map<int, int> counts;
  std::ranges::for_each(verifier.lineage(numerator), [&](int part) { ++counts[part]; });
  std::ranges::for_each(verifier.lineage(denominator), [&](int part) { --counts[part]; });
  for (const auto& [part, count] : counts) {
    effects[part] += std::abs(count);
  }
}

void verify(Verifier& verifier, std::span<const Parts> models, const CompareOptions& options,
            const std::stop_token& stop) {
  const double budget = budget_per_second * options.seconds;
  std::vector<double> effects(verifier.integral_count());
  for (const Parts& parts : models) {
    std::ranges::for_each(parts, [&](int part) { ++effects[part]; });
  }
  while (verifier.refine(effects, Verifier::Aim::coverage, budget, stop)) {
  }
  const auto refine = [&](bool bayes_factors) {
    std::ranges::fill(effects, 0);
    for (std::size_t first = 0; first < models.size(); ++first) {
      if (!bayes_factors) {
        add_effects(verifier, models[first], {}, options.standard_error, effects);
      }
      for (std::size_t second = 0; bayes_factors && second < first; ++second) {
        add_effects(verifier, models[first], models[second],
                    std::numbers::sqrt2 * options.standard_error, effects);
      }
    }
    return verifier.refine(effects, Verifier::Aim::precision, budget, stop);
  };
  while (refine(true) || refine(false)) {
  }
}

Grade grade_of_ratio(const Verifier& verifier, const Parts& first, const Parts& second) {
  const Grade weaker = std::max(verifier.grade(first), verifier.grade(second));
  const bool is_linked =
      verifier.is_verified_beside(first, second) && verifier.is_verified_beside(second, first);
  return weaker == Grade::fast && is_linked ? Grade::verified : weaker;
}

ModelEvidence describe(const Model& model, const CachedScore& fast, Verifier& verifier) {
  const auto grade = [&](const std::vector<Component>& components, double log_evidence) {
    return verifier.evidence(verifier.enrol({&components, 1}).front(), log_evidence);
  };
  Decomposition pieces = fast.score().split(model);
  std::ranges::sort(pieces.components);
  std::ranges::sort(pieces.separators);
  ModelEvidence result{.model = model,
                       .evidence = grade(pieces.components, fast.log_evidence(model)),
                       .components = {},
                       .separators = {}};
  if (fast.is_nodewise()) {
    return result;
  }
  for (const Component& component : pieces.components) {
    result.components.push_back({component, grade({component}, fast.log_evidence(component))});
  }
  for (const VariableSet& variables : pieces.separators) {
    const Component separator{variables};
    result.separators.push_back({separator, grade({}, fast.log_evidence(separator))});
  }
  return result;
}

std::vector<Component> scorable_components(const Model& model, const Score& score,
                                           const CachedScore& fast) {
  if (model.variable_count() != std::ssize(score.variable_names())) {
    throw InputError(fmt::format("a model has {} variables, but the data have {}.",
                                 model.variable_count(), score.variable_names().size()));
  }
  if (fast.is_nodewise() && !model.is_graphical()) {
    throw InputError(
        fmt::format("{} is not a graphical model, and the pseudo-likelihood scores only graphs. "
                    "Add the missing terms, or set search.score: conjugate.",
                    format_generators(model.generators(), score.variable_names())));
  }
  std::vector<Component> components = score.split(model).components;
  for (const Component& component : components) {
    if (fast.log_evidence(component) == log_zero) {
      throw InputError(fmt::format(
          "the model's component on {} is too large to score. {} Remove terms, or add ones that "
          "split it.",
          format_term(component.variables, score.variable_names()), describe_size_limit(score)));
    }
  }
  return components;
}

}  // namespace

Comparison compare(const Score& score, std::span<const Model> models,
                   const CompareOptions& options) {
  check_resources(options.threads, options.seconds);
  Comparison result;
  Supervisor supervisor(options.threads, options.seconds, 1, {.stop = options.stop});
  supervisor.run([&] {
    const CachedScore fast(score);
    std::vector<std::vector<Component>> components;
    for (const Model& model : models) {
      components.push_back(scorable_components(model, score, fast));
    }
    Verifier verifier(score, options.seed, options.verify);
    const std::vector<Parts> parts = verifier.enrol(components);
    if (options.verify) {
      verify(verifier, parts, options, supervisor.stop(Supervisor::Phase::verification));
    }
    for (const Model& model : models) {
      result.models.push_back(describe(model, fast, verifier));
    }
    for (std::size_t first = 0; first < models.size(); ++first) {
      for (std::size_t second = first + 1; second < models.size(); ++second) {
        result.bayes_factors.push_back(
            {.numerator = first,
             .denominator = second,
             .log_bayes_factor = result.models[first].evidence.log_evidence -
                                 result.models[second].evidence.log_evidence,
             .log_bayes_factor_se = standard_error(verifier.errors(parts[first], parts[second])),
             .grade = grade_of_ratio(verifier, parts[first], parts[second])});
      }
    }
  });
  result.interrupted = supervisor.interrupted();
  return result;
}

}  // namespace primejump
