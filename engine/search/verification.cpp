#include "search/verification.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "search/uncertainty.hpp"

namespace primejump {
namespace {

using Aim = Verifier::Aim;

constexpr std::size_t most_leaders = 20;
constexpr double leader_probability = 0.01;
constexpr double leader_error = 0.015;
// The bulk is verified before any integral is made precise, which can use up the modest budget.
constexpr double unverified_before_precision = 0.1;
constexpr double tolerated_unverified = 0.005;
// A model counts as a long shot if the worst error in its prediction would give it this much.
constexpr double long_shot_probability = 0.001;
// Work beyond what the probabilities need stops at about three seconds.
constexpr double extra_budget = 3e6;

/// How far each integral can move a probability: the posterior variance of its multiplicity.
std::vector<double> effects_on_probabilities(const Posterior& posterior, const Verifier& verifier) {
  std::vector<double> means(verifier.integral_count());
  std::vector<double> variances(means.size());
  for (const Candidate& candidate : posterior.candidates()) {
    const Parts parts = verifier.lineage(candidate.parts.value_or(Parts()));
    for (const int part : parts) {
      means[part] += candidate.probability;
      variances[part] +=
          candidate.probability * static_cast<double>(std::ranges::count(parts, part));
    }
  }
  std::ranges::transform(variances, means, variances.begin(), [](double square, double mean) {
    return std::max(square - (mean * mean), 0.0);
  });
  return variances;
}

std::vector<double> effects_on_coverage(const Posterior& posterior, const Verifier& verifier) {
  std::vector<double> effects(verifier.integral_count());
  for (const Candidate& candidate : posterior.candidates()) {
    for (const int part : candidate.parts.value_or(Parts())) {
      effects[part] += candidate.probability;
    }
  }
  return effects;
}

/// Standard errors are linear in the probabilities, and so blind to an improbable model whose
/// prediction may be out by several nats, as happens on sparse tables under a weak prior.
std::vector<double> effects_on_long_shots(const Posterior& posterior, const Verifier& verifier) {
  std::vector<double> effects(verifier.integral_count());
  for (const Candidate& candidate : posterior.candidates()) {
    const Parts parts = candidate.parts.value_or(Parts());
    const double log_gain = std::min(verifier.worst_error(parts), 30.0);
    if (const double hope = std::min(candidate.probability * std::exp(log_gain), 1.0);
        log_gain > 1 && hope > long_shot_probability) {
      std::ranges::for_each(parts, [&](int part) { effects[part] += hope; });
    }
  }
  return effects;
}

/// The parts of the leading models that fall short of the aim.
std::vector<double> effects_on_leaders(const Posterior& posterior, const Verifier& verifier,
                                       std::span<const int> leaders, Aim aim) {
  std::vector<double> effects(verifier.integral_count());
  for (const int index : leaders) {
    const Candidate& candidate = posterior.candidates()[index];
    const Parts parts = candidate.parts.value_or(Parts());
    if ((index == leaders.front() || candidate.probability >= leader_probability) &&
        (aim == Aim::coverage ||
         standard_error(verifier.errors(parts)) >
             std::max(leader_error, 1.1 * verifier.predicted_error(parts)))) {
      std::ranges::for_each(verifier.lineage(parts), [&](int part) { effects[part] = 1; });
    }
  }
  return effects;
}

}  // namespace

double unverified_probability(const Posterior& posterior, const Verifier& verifier) {
  const std::vector<int> leaders = posterior.leaders(1);
  const Parts leader =
      leaders.empty() ? Parts() : posterior.candidates()[leaders.front()].parts.value_or(Parts());
  double total = 0;
  for (const Candidate& candidate : posterior.candidates()) {
    if (candidate.parts && !verifier.is_verified_beside(*candidate.parts, leader)) {
      total += candidate.probability;
    }
  }
  return std::min(total, 1.0);
}

void verify(const Posterior& posterior, Verifier& verifier, const VerificationGoal& goal,
            const std::function<void()>& reweight) {
  const double modest_budget = std::min(goal.budget, extra_budget);
  const auto refine = [&](const std::vector<double>& effects, Aim aim, double budget) {
    return verifier.refine(effects, aim, budget, goal.stop);
  };
  for (bool refined = true; refined && !goal.stop.stop_requested();) {
    const std::vector<int> leaders = posterior.leaders(most_leaders);
    const auto too_uncertain = [&] {
      const Uncertainty uncertainty = integral_uncertainty(posterior, leaders, verifier);
      return std::max(uncertainty.largest_of_terms(), std::ranges::max(uncertainty.leaders)) >
             goal.standard_error;
    };
    const auto cover_all_but = [&](double share) {
      return unverified_probability(posterior, verifier) > share &&
             refine(effects_on_coverage(posterior, verifier), Aim::coverage, modest_budget);
    };
    refined = refine(effects_on_leaders(posterior, verifier, leaders, Aim::coverage), Aim::coverage,
                     goal.budget) ||
              cover_all_but(unverified_before_precision) ||
              refine(effects_on_long_shots(posterior, verifier), Aim::coverage, modest_budget) ||
              (too_uncertain() && refine(effects_on_probabilities(posterior, verifier),
                                         Aim::precision, goal.budget)) ||
              cover_all_but(tolerated_unverified) ||
              refine(effects_on_leaders(posterior, verifier, leaders, Aim::precision),
                     Aim::precision, modest_budget);
    reweight();
  }
}

void verify_leaders(const Posterior& posterior, Verifier& verifier, const std::stop_token& stop,
                    const std::function<void()>& reweight) {
  for (const Aim aim : {Aim::coverage, Aim::precision}) {
    while (verifier.refine(
        effects_on_leaders(posterior, verifier, posterior.leaders(most_leaders), aim), aim,
        extra_budget, stop)) {
      reweight();
    }
  }
}

}  // namespace primejump
