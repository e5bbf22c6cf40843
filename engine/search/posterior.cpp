#include "search/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <unordered_map>

#include <tbb/parallel_for.h>

namespace primejump {
namespace {

// Corrections can raise an evidence on a sparse table, but none was seen to lift a model from this
// share to one that matters.
constexpr double negligible_share = 1e-7;

template <class LogValue>
double log_total(std::span<const Candidate> candidates, LogValue log_value) {
  double largest = log_zero;
  for (const Candidate& candidate : candidates) {
    largest = std::max(largest, log_value(candidate));
  }
  double sum = 0;
  for (const Candidate& candidate : candidates) {
    sum += std::exp(log_value(candidate) - largest);
  }
  return largest + std::log(sum);
}

/// Gives the weighed candidates this much mass between them.
void share_out(std::span<Candidate> candidates, double mass) {
  const double log_scores = log_total(candidates, [](const Candidate& candidate) {
    return candidate.is_weighed ? candidate.scored.log_posterior() : log_zero;
  });
  for (Candidate& candidate : candidates) {
    if (candidate.is_weighed) {
      candidate.log_mass = std::log(mass) + (candidate.scored.log_posterior() - log_scores);
    }
  }
}

}  // namespace

Posterior::Posterior(std::vector<ScoredModel> models) {
  candidates_.reserve(models.size());
  for (ScoredModel& model : models) {
    candidates_.push_back({.scored = std::move(model), .is_weighed = true});
  }
  share_out(candidates_, 1);
  finish();
}

Posterior::Posterior(std::span<const Trace> traces, std::vector<ScoredModel> weighed,
                     std::vector<ScoredModel> others) {
  count_visits(traces, std::move(weighed), std::move(others));
  finish();
}

Posterior::Posterior(std::span<const Trace> traces) : has_scores_(false) {
  count_visits(traces, {}, {});
  for (Candidate& candidate : candidates_) {
    candidate.scored.log_evidence = candidate.log_mass - candidate.scored.log_prior;
    candidate.fast_log_evidence = candidate.scored.log_evidence;
  }
  finish();
}

void Posterior::count_visits(std::span<const Trace> traces, std::vector<ScoredModel> weighed,
                             std::vector<ScoredModel> others) {
  std::unordered_map<std::uint64_t, int> index_by_hash;
  const auto add = [&](ScoredModel model, bool is_weighed) {
    const auto [entry, is_new] = index_by_hash.try_emplace(model.model.hash(), candidates_.size());
    if (is_new) {
      candidates_.push_back({.scored = std::move(model), .is_weighed = is_weighed});
    }
    return entry->second;
  };
  std::ranges::for_each(weighed, [&](ScoredModel& model) { add(std::move(model), true); });
  std::ranges::for_each(others, [&](ScoredModel& model) { add(std::move(model), false); });
  double total = 0;
  double among_weighed = 0;
  for (const Trace& trace : traces) {
    std::vector<int> indices;
    for (const ScoredModel& model : trace.models()) {
      indices.push_back(add(model, false));
    }
    std::vector<int>& chain = draws_.emplace_back();
    for (const int draw : trace.draws()) {
      Candidate& candidate = candidates_[chain.emplace_back(indices[draw])];
      ++candidate.visits;
      total += 1;
      among_weighed += candidate.is_weighed ? 1 : 0;
    }
  }
  for (Candidate& candidate : candidates_) {
    candidate.log_mass = std::log(candidate.visits / total);
  }
  share_out(candidates_, among_weighed / total);
}

void Posterior::finish() {
  std::vector<std::pair<double, int>> order;
  order.reserve(candidates_.size());
  for (const Candidate& candidate : candidates_) {
    order.emplace_back(-candidate.scored.log_posterior(), order.size());
  }
  std::ranges::sort(order);
  std::vector<Candidate> sorted;
  sorted.reserve(order.size());
  std::vector<int> new_index(order.size());
  std::vector<const Model*> models;
  for (const auto& [score, index] : order) {
    new_index[index] = static_cast<int>(sorted.size());
    models.push_back(&sorted.emplace_back(std::move(candidates_[index])).scored.model);
  }
  candidates_ = std::move(sorted);
  for (std::vector<int>& chain : draws_) {
    std::ranges::transform(chain, chain.begin(), [&](int draw) { return new_index[draw]; });
  }
  terms_ = TermIndex(models);
  normalise();
}

void Posterior::normalise() {
  const auto log_weighted = [](const Candidate& candidate) {
    return candidate.log_mass + candidate.log_weight;
  };
  log_mean_weight_ = log_total(candidates_, log_weighted);
  inclusion_.assign(terms_.size(), 0);
  for (std::size_t index = 0; index < candidates_.size(); ++index) {
    Candidate& candidate = candidates_[index];
    candidate.probability = std::exp(log_weighted(candidate) - log_mean_weight_);
    for (const int term : terms_.terms_of_model(index)) {
      inclusion_[term] += candidate.probability;
    }
  }
  std::ranges::for_each(inclusion_, [](double& value) { value = std::min(value, 1.0); });
}

void Posterior::admit(std::span<const int> newcomers, Verifier& verifier, const Verifier* folded) {
  std::vector<std::vector<Component>> components(newcomers.size());
  tbb::parallel_for(std::size_t{0}, newcomers.size(), [&](std::size_t index) {
    Candidate& candidate = candidates_[newcomers[index]];
    components[index] = verifier.components_of(candidate.scored.model);
    std::erase_if(components[index], std::mem_fn(&Component::is_saturated));
    if (folded != nullptr) {
      candidate.fast_log_evidence =
          candidate.scored.log_evidence - folded->correction(candidate.scored.model);
    }
  });
  std::vector<Parts> parts = verifier.enrol(components);
  for (std::size_t index = 0; index < newcomers.size(); ++index) {
    candidates_[newcomers[index]].parts = std::move(parts[index]);
  }
}

void Posterior::reweight(Verifier& verifier, std::size_t leaders, const Verifier* folded) {
  std::vector<int> newcomers;
  do {
    admit(newcomers, verifier, folded);
    for (Candidate& candidate : candidates_) {
      if (candidate.parts) {
        candidate.log_weight = (candidate.fast_log_evidence - candidate.scored.log_evidence) +
                               verifier.correction(*candidate.parts);
      }
    }
    normalise();
    newcomers.clear();
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      const Candidate& candidate = candidates_[index];
      // Corrections reorder the leaders, so twice as many are in the running.
      if (!candidate.parts && (index < 2 * leaders || candidate.visits > 0 ||
                               candidate.probability > negligible_share)) {
        newcomers.push_back(static_cast<int>(index));
      }
    }
  } while (!newcomers.empty());
}

std::vector<int> Posterior::leaders(std::size_t count) const {
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(candidates_); ++index) {
    if (candidates_[index].parts) {
      indices.push_back(index);
    }
  }
  const auto end = indices.begin() + static_cast<std::ptrdiff_t>(std::min(count, indices.size()));
  std::ranges::partial_sort(indices, end, {}, [&](int index) {
    return std::pair(-candidates_[index].log_score(), index);
  });
  indices.erase(end, indices.end());
  return indices;
}

double Posterior::efficiency() const {
  double mean_square = 0;
  for (const Candidate& candidate : candidates_) {
    mean_square += candidate.probability * std::exp(candidate.log_weight - log_mean_weight_);
  }
  return 1 / mean_square;
}

}  // namespace primejump
