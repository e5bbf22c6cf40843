#include "imputation/familiar_models.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "numerics/table_kernels.hpp"

namespace primejump {

void FamiliarModels::choose(std::span<const Model> models, const Target& reference, double budget) {
  members_.clear();
  keys_.clear();
  components_.clear();
  cost_ = 0;
  forget_scores();
  const Score& score = reference.score->score();
  std::map<Component, int> component_numbers;
  for (const Model& model : models) {
    if (cost_ > budget) {
      break;
    }
    auto walker = make_walker(reference, model);
    keys_.insert(walker->key());
    const Rating rating = walker->rate(0);
    Member& member = members_.emplace_back(Member{.walker = std::move(walker), .rating = rating});
    const auto add = [&](const Component& component, int power) {
      const auto [entry, is_new] = component_numbers.try_emplace(component, components_.size());
      if (is_new) {
        components_.push_back(component);
        cost_ += score.cost(component);
      }
      constexpr double cost_of_adding = 0.002;
      cost_ += cost_of_adding;
      member.parts.emplace_back(entry->second, power);
    };
    const Decomposition parts = score.split(model);
    std::ranges::for_each(parts.components, [&](const Component& part) { add(part, 1); });
    std::ranges::for_each(parts.separators, [&](const VariableSet& part) { add({part}, -1); });
  }
}

void FamiliarModels::score_all(const CachedScore& score) {
  std::vector<double> log_evidences(components_.size());
  std::ranges::transform(components_, log_evidences.begin(),
                         [&](const Component& component) { return score.log_evidence(component); });
  for (Member& member : members_) {
    member.rating.log_evidence = 0;
    for (const auto& [component, power] : member.parts) {
      member.rating.log_evidence += power * log_evidences[component];
    }
    cumulative_.push_back(member.rating.log_posterior());
  }
  exponentiate_scaled(cumulative_);
  std::partial_sum(cumulative_.begin(), cumulative_.end(), cumulative_.begin());
}

double FamiliarModels::redraw(Replica& replica, const CachedScore& score, Random& random) {
  if (members_.size() < 2 || !keys_.contains(replica.walker->key())) {
    return 0;
  }
  const bool is_stale = cumulative_.empty();
  if (is_stale) {
    score_all(score);
  }
  const auto chosen = std::ranges::upper_bound(cumulative_, random.uniform() * cumulative_.back());
  const Member& member = members_[chosen - cumulative_.begin()];
  if (member.walker->key() != replica.walker->key()) {
    replica.walker->assign(*member.walker);
    replica.rating = member.rating;
  }
  return is_stale ? cost_ : 0;
}

}  // namespace primejump
