#include "search/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <Eigen/Core>

#include <primejump/samplers/diagnostics.hpp>

namespace primejump {
namespace {

constexpr std::size_t batches_in_all = 256;
constexpr std::size_t least_batches = 8;

double mass_of(const Posterior& posterior, std::span<const int> indices) {
  double mass = 0;
  for (const int index : indices) {
    mass += posterior.candidates()[index].probability;
  }
  return mass;
}

/// How each batch of draws moves the estimates. The quantities are the terms' indicators, then
/// that of being a leader, and then each leader's own.
class Batches {
 public:
  Batches(const Posterior& posterior, std::span<const int> leaders)
      : posterior_(&posterior),
        chains_(posterior.draws().size()),
        per_chain_(std::min(posterior.draws().front().size(),
                            std::max(batches_in_all / chains_, least_batches))),
        ranks_(posterior.candidates().size(), -1),
        estimates_(posterior.inclusion()),
        among_weighed_(estimates_.size() + 1 + leaders.size()),
        mass_(chains_ * per_chain_),
        weighed_share_(mass_.size()),
        sums_(among_weighed_.size()) {
    estimates_.push_back(mass_of(posterior, leaders));
    for (int rank = 0; const int index : leaders) {
      ranks_[index] = rank++;
      estimates_.push_back(posterior.candidates()[index].probability);
    }
    for (std::size_t index = 0; index < ranks_.size(); ++index) {
      if (const Candidate& candidate = posterior.candidates()[index]; candidate.is_weighed) {
        weighed_mass_ += candidate.probability;
        weighed_visits_ += candidate.visits;
        for_quantities(index,
                       [&](int quantity) { among_weighed_[quantity] += candidate.probability; });
      }
    }
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      const std::vector<int>& draws = posterior.draws()[chain];
      for (std::size_t draw = 0; draw < draws.size(); ++draw) {
        add((chain * per_chain_) + (draw * per_chain_ / draws.size()), draws[draw]);
      }
    }
  }

  [[nodiscard]] double standard_error(std::size_t quantity) const {
    std::vector<std::vector<double>> series(chains_, std::vector<double>(per_chain_));
    const double estimate = estimates_[quantity];
    const double weighed_excess = among_weighed_[quantity] - (estimate * weighed_mass_);
    for (std::size_t batch = 0; batch < mass_.size(); ++batch) {
      series[batch / per_chain_][batch % per_chain_] =
          (weighed_share_[batch] * weighed_excess) - (estimate * mass_[batch]);
    }
    for (const auto& [batch, sum] : sums_[quantity]) {
      series[batch / per_chain_][batch % per_chain_] += sum;
    }
    return static_cast<double>(mass_.size()) * standard_error_of_mean(series);
  }

 private:
  template <class Action>
  void for_quantities(std::size_t candidate, Action action) const {
    std::ranges::for_each(posterior_->terms().terms_of_model(candidate), action);
    if (ranks_[candidate] >= 0) {
      action(posterior_->terms().size());
      action(posterior_->terms().size() + 1 + ranks_[candidate]);
    }
  }

  void add(std::size_t batch, int index) {
    const Candidate& candidate = posterior_->candidates()[index];
    if (candidate.is_weighed) {
      weighed_share_[batch] += 1 / weighed_visits_;
      return;
    }
    const double mass = candidate.probability / candidate.visits;
    mass_[batch] += mass;
    for_quantities(index, [&](int quantity) {
      auto& sums = sums_[quantity];
      if (sums.empty() || sums.back().first != batch) {
        sums.emplace_back(batch, 0);
      }
      sums.back().second += mass;
    });
  }

  const Posterior* posterior_;
  std::size_t chains_;
  std::size_t per_chain_;
  // By candidate: its place among the leaders, or -1.
  std::vector<int> ranks_;
  std::vector<double> estimates_;
  // A draw of a weighed model stands for all of them.
  std::vector<double> among_weighed_;
  double weighed_mass_ = 0;
  double weighed_visits_ = 0;
  // By batch: the mass of the other draws, and the share of the draws of weighed models.
  std::vector<double> mass_;
  std::vector<double> weighed_share_;
  // By quantity: the mass of the other draws that have it, in the batches where there are any.
  std::vector<std::vector<std::pair<std::size_t, double>>> sums_;
};

}  // namespace

double Uncertainty::largest_of_terms() const {
  return terms.empty() ? unseen : std::max(unseen, std::ranges::max(terms));
}

std::vector<double> leader_probabilities(const Posterior& posterior, std::span<const int> leaders) {
  std::vector<double> probabilities;
  double total = 0;
  for (const int index : leaders) {
    total +=
        probabilities.emplace_back(std::exp(posterior.candidates()[index].log_score() -
                                            posterior.candidates()[leaders.front()].log_score()));
  }
  const double mass = std::min(mass_of(posterior, leaders), 1.0);
  std::ranges::for_each(probabilities, [&](double& value) { value *= mass / total; });
  return probabilities;
}

Uncertainty chain_uncertainty(const Posterior& posterior, std::span<const int> leaders) {
  Uncertainty result{.terms = std::vector<double>(posterior.terms().size()),
                     .leaders = std::vector<double>(leaders.size())};
  if (posterior.draws().empty()) {
    return result;
  }
  // No estimate is surer than one draw's worth of what the chains never met.
  result.unseen =
      1 / static_cast<double>(posterior.draws().size() * posterior.draws().front().size());
  const Batches batches(posterior, leaders);
  const auto error = [&](std::size_t quantity) {
    return std::min(std::hypot(batches.standard_error(quantity), result.unseen), 0.5);
  };
  for (std::size_t term = 0; term < result.terms.size(); ++term) {
    result.terms[term] = error(term);
  }
  if (!posterior.has_scores()) {
    for (std::size_t rank = 0; rank < leaders.size(); ++rank) {
      result.leaders[rank] = error(result.terms.size() + 1 + rank);
    }
    return result;
  }
  const double mass = mass_of(posterior, leaders);
  const double mass_error = error(result.terms.size());
  result.leaders = leader_probabilities(posterior, leaders);
  for (double& value : result.leaders) {
    value = mass > 0 ? value / mass * mass_error : mass_error;
  }
  return result;
}

// An error e that adds a(M) e to each log evidence moves the mean of f by Cov(a, f) e.
Uncertainty integral_uncertainty(const Posterior& posterior, std::span<const int> leaders,
                                 const Verifier& verifier) {
  std::vector<std::vector<std::pair<int, double>>> reach(verifier.error_count());
  std::vector<double> means(reach.size());
  // The shared errors reach most models, so their sums by term are held densely.
  using Shared = Eigen::Array<double, Verifier::shared_errors, 1>;
  std::vector<Shared> shared(posterior.terms().size(), Shared::Zero());
  for (int index = 0; index < std::ssize(posterior.candidates()); ++index) {
    const Candidate& candidate = posterior.candidates()[index];
    if (!candidate.parts) {
      continue;
    }
    Shared effects = Shared::Zero();
    for (const auto& [source, effect] : verifier.errors(*candidate.parts)) {
      means[source] += candidate.probability * effect;
      if (source < Verifier::shared_errors) {
        effects[source] += candidate.probability * effect;
      } else if (effect != 0) {
        reach[source].emplace_back(index, candidate.probability * effect);
      }
    }
    if ((effects != 0).any()) {
      std::ranges::for_each(posterior.terms().terms_of_model(index),
                            [&](int term) { shared[term] += effects; });
    }
  }
  // Each variance starts as that of a quantity which no affected model has.
  double baseline = 0;
  std::ranges::for_each(means, [&](double mean) { baseline += mean * mean; });
  const std::vector<double>& inclusion = posterior.inclusion();
  std::vector<double> variances(inclusion.size());
  std::ranges::transform(inclusion, shared, variances.begin(),
                         [&](double value, const Shared& sums) {
                           return (value * value * baseline) +
                                  (sums * (sums - (2 * value * Shared::Map(means.data())))).sum();
                         });
  std::vector<double> joint(inclusion.size());
  for (std::size_t source = 0; source < reach.size(); ++source) {
    for (const auto& [index, effect] : reach[source]) {
      for (const int term : posterior.terms().terms_of_model(index)) {
        joint[term] += effect;
      }
    }
    for (const auto& [index, effect] : reach[source]) {
      for (const int term : posterior.terms().terms_of_model(index)) {
        const double sum = std::exchange(joint[term], 0.0);
        variances[term] += sum * (sum - (2 * inclusion[term] * means[source]));
      }
    }
  }

  const auto root = [](double variance) {
    return std::min(std::sqrt(std::max(variance, 0.0)), 0.5);
  };
  Uncertainty result{.terms = std::move(variances),
                     .leaders = leader_probabilities(posterior, leaders)};
  std::ranges::transform(result.terms, result.terms.begin(), root);
  for (std::size_t rank = 0; rank < leaders.size(); ++rank) {
    const Errors errors =
        verifier.errors(posterior.candidates()[leaders[rank]].parts.value_or(Parts()));
    double variance = baseline + std::pow(standard_error(errors), 2);
    for (const auto& [source, effect] : errors) {
      variance -= 2 * effect * means[source];
    }
    result.leaders[rank] = root(std::pow(result.leaders[rank], 2) * variance);
  }
  return result;
}

Uncertainty combine(Uncertainty first, const Uncertainty& second) {
  const auto add = [](double left, double right) { return std::hypot(left, right); };
  std::ranges::transform(first.terms, second.terms, first.terms.begin(), add);
  std::ranges::transform(first.leaders, second.leaders, first.leaders.begin(), add);
  first.unseen = add(first.unseen, second.unseen);
  return first;
}

}  // namespace primejump
