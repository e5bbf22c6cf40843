#include "imputation/model_pool.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>

#include <primejump/samplers/explore.hpp>

namespace primejump {
namespace {

constexpr std::size_t most_ranked = 512;
// Bounds a tally's memory: a model has about as many generators as variables.
constexpr std::size_t most_tallied_variables = 1 << 17;
constexpr double fading = 0.5;

std::vector<Model> keep_best(std::unordered_map<Model, double>& shares) {
  std::vector<std::pair<double, Model>> sorted;
  sorted.reserve(shares.size());
  for (const auto& [model, share] : shares) {
    sorted.emplace_back(share, model);
  }
  std::ranges::sort(sorted, std::greater());
  sorted.resize(std::min(sorted.size(), most_ranked));
  shares.clear();
  std::vector<Model> best;
  best.reserve(sorted.size());
  for (auto& [share, model] : sorted) {
    shares[best.emplace_back(std::move(model))] = share;
  }
  return best;
}

}  // namespace

void ModelPool::Tally::note(const Walker& walker) {
  if (const auto found = entries_.find(walker.key()); found != entries_.end()) {
    found->second.visits += 1;
  } else if (entries_.empty() || entries_.size() * entries_.begin()->second.model.variable_count() <
                                     most_tallied_variables) {
    entries_.emplace(walker.key(), Entry{.model = walker.model(), .visits = 1});
  }
}

ModelPool::Tally& ModelPool::add_tally() {
  const std::scoped_lock lock(mutex_);
  return tallies_.emplace_back();
}

const std::vector<Model>& ModelPool::ranked(double budget) {
  // Whole numbers add up alike in any order of the tallies.
  std::unordered_map<Model, double> visits;
  double total = 0;
  for (Tally& tally : tallies_) {
    for (const auto& [key, entry] : std::exchange(tally.entries_, {})) {
      visits[entry.model] += entry.visits;
      total += entry.visits;
    }
  }
  if (visits.empty()) {
    return ranked_;
  }
  std::ranges::for_each(shares_, [](auto& entry) { entry.second *= fading; });
  for (const auto& [model, count] : visits) {
    shares_[model] += count / total;
  }
  std::vector<ScoredModel> seeds;
  for (Model& model : keep_best(shares_)) {
    budget -= edit_cost(reference_, model);
    if (budget > 0) {
      seeds.push_back(score_model(reference_, std::move(model)));
    }
  }
  if (budget > 0) {
    const std::vector<ScoredModel> near =
        explore(reference_, std::move(seeds), {.leaders = 32, .share = 1e-3, .budget = budget})
            .models;
    for (std::size_t rank = 0; rank < std::min(near.size(), most_ranked); ++rank) {
      // Another completion could well make it a few times likelier.
      shares_[near[rank].model] +=
          0.1 * std::exp((near[rank].log_posterior() - near.front().log_posterior()) / 2);
    }
  }
  return ranked_ = keep_best(shares_);
}

}  // namespace primejump
