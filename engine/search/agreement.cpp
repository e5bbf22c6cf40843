#include "search/agreement.hpp"

#include <algorithm>
#include <cstddef>

#include <tbb/parallel_for.h>

namespace primejump {
namespace {

constexpr std::size_t most_thinned = 1000;
constexpr std::size_t least_draws_per_chain = 100;
// The thresholds of Vehtari et al. (2021).
constexpr double good_rhat = 1.01;
constexpr double good_ess_per_chain = 100;
constexpr double most_needed_ess = 400;
constexpr double fair_rhat = 1.05;
// Higher terms below this probability are too many, and too seldom drawn, to diagnose.
constexpr double rare = 1e-3;

}  // namespace

std::vector<std::vector<int>> thinned_draws(const Posterior& posterior) {
  std::vector<std::vector<int>> thinned;
  for (const std::vector<int>& chain : posterior.draws()) {
    const std::size_t count = std::min(chain.size(), most_thinned);
    std::vector<int>& kept = thinned.emplace_back(count);
    for (std::size_t draw = 0; draw < count; ++draw) {
      kept[draw] = chain[draw * chain.size() / count];
    }
  }
  return thinned;
}

bool chains_disagree(const Convergence& convergence) { return convergence.rhat > fair_rhat; }

bool Agreement::is_fair() const { return has_enough_draws && max_rhat.value_or(1) <= fair_rhat; }

bool Agreement::is_good() const { return has_enough_draws && shortfall() <= 1; }

double Agreement::shortfall() const {
  return std::max({(max_rhat.value_or(1) - 1) / (good_rhat - 1),
                   min_ess ? needed_ess / *min_ess : 0,
                   latent_ess ? needed_latent_ess / *latent_ess : 0});
}

void Agreement::note(const Convergence& convergence) {
  max_rhat = std::max(max_rhat, convergence.rhat);
  if (convergence.ess) {
    min_ess = std::min(min_ess.value_or(*convergence.ess), *convergence.ess);
  }
}

void Agreement::note_latent_values(std::span<const LatentTrace> traces, double needed) {
  std::vector<std::vector<double>> series;
  series.reserve(traces.size());
  for (const LatentTrace& trace : traces) {
    series.push_back(trace.monitored.kept());
  }
  // A stop can leave the chains uneven.
  const std::size_t length = std::ranges::min(series, {}, &std::vector<double>::size).size();
  std::ranges::for_each(series, [=](std::vector<double>& chain) { chain.resize(length); });
  const Convergence convergence = diagnose(series);
  note(convergence);
  latent_ess = convergence.ess;
  needed_latent_ess = std::min(needed, needed * static_cast<double>(traces.size()) / 2);
}

Agreement measure_agreement(const Posterior& posterior) {
  const auto draws = thinned_draws(posterior);
  const std::size_t length = draws.front().size();
  std::vector<std::vector<double>> log_posteriors(draws.size());
  std::vector<std::vector<std::size_t>> occurrences(posterior.terms().size());
  for (std::size_t chain = 0; chain < draws.size(); ++chain) {
    for (std::size_t draw = 0; draw < length; ++draw) {
      log_posteriors[chain].push_back(
          posterior.candidates()[draws[chain][draw]].scored.log_posterior());
      for (const int term : posterior.terms().terms_of_model(draws[chain][draw])) {
        occurrences[term].push_back((chain * length) + draw);
      }
    }
  }

  Agreement result{.terms = std::vector<std::optional<Convergence>>(occurrences.size()),
                   .needed_ess = std::min(good_ess_per_chain * static_cast<double>(draws.size()),
                                          most_needed_ess),
                   .has_enough_draws = length >= least_draws_per_chain};
  tbb::parallel_for(0, posterior.terms().size(), [&](int term) {
    const std::size_t count = occurrences[term].size();
    if (count == 0 || count == draws.size() * length ||
        (posterior.terms().term(term).size() > 2 && posterior.inclusion()[term] < rare)) {
      return;
    }
    std::vector<std::vector<double>> indicator(draws.size(), std::vector<double>(length));
    for (const std::size_t draw : occurrences[term]) {
      indicator[draw / length][draw % length] = 1;
    }
    result.terms[term] = diagnose(indicator);
  });
  result.note(diagnose(log_posteriors));
  for (const auto& convergence : result.terms) {
    result.note(convergence.value_or(Convergence()));
  }
  return result;
}

}  // namespace primejump
