#include "search/rare_side.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <primejump/samplers/explore.hpp>

namespace primejump {
namespace {

constexpr std::size_t most_compared = 64;
constexpr std::size_t leaders_expanded = 6;
// Beyond this width the terms are too many for a search each.
constexpr int most_searched_variables = 32;
// Up to this cost of an edit, each term gets a search whatever the budget.
constexpr double quick_edit = 500;

/// Of models that are sorted best first.
double log_mass(std::span<const ScoredModel* const> models) {
  double sum = 0;
  for (const ScoredModel* model : models) {
    sum += std::exp(model->log_posterior() - models.front()->log_posterior());
  }
  return models.front()->log_posterior() + std::log(sum);
}

}  // namespace

RareSide::RareSide(const Posterior& posterior, const Target& target, double budget,
                   std::stop_token stop)
    : posterior_(&posterior),
      target_(target),
      budget_(budget),
      stop_(std::move(stop)),
      holders_(posterior.terms().size()),
      searches_(target.space->variable_count() <= most_searched_variables &&
                edit_cost(target, posterior.candidates().front().scored.model) <=
                    std::max(budget, quick_edit)),
      most_seeds_(static_cast<std::size_t>(std::clamp<double>(
          budget / edit_cost(target, posterior.candidates().front().scored.model), 1,
          most_compared))) {
  for (int index = 0; index < std::ssize(posterior.candidates()); ++index) {
    for (const int term : posterior.terms().terms_of_model(index)) {
      holders_[term].push_back(index);
    }
  }
  if (!posterior.draws().empty()) {
    rate_edits_of_best();
  }
}

// A probe's estimates stand in for fits, which would take too long.
void RareSide::rate_edits_of_best() {
  const Model& best = posterior_->candidates().front().scored.model;
  const auto walker = make_walker(target_, best);
  const Rating current = walker->rate();
  const auto probe = searches_ || rates_locally(target_)
                         ? nullptr
                         : target_.score->score().make_probe(std::size_t{1} << 24U);
  const bool estimates = probe && probe->hold(best, nullptr, {});
  if (!estimates && !rates_locally(target_)) {
    return;
  }
  for (int edit = 0; edit < walker->edit_count() && !stop_.stop_requested(); ++edit) {
    std::optional<double> log_evidence;
    if (estimates) {
      const std::optional<double> change = probe->estimate(walker->change(edit));
      log_evidence = change ? current.log_evidence + *change : log_zero;
    }
    if (const Rating rating = walker->rate_after(edit, current, log_evidence);
        rating.log_evidence != log_zero) {
      edits_.push_back({.key = walker->key_after(edit) ^ walker->key(),
                        .change = rating.log_posterior() - current.log_posterior(),
                        .removes = walker->removes(edit)});
    }
  }
  std::ranges::sort(edits_, {}, &Edit::key);
}

std::optional<RareSide::Finding> RareSide::by_one_edit(const VariableSet& term, bool has_it) const {
  // In a graph space, a higher term goes with any of its edges.
  const bool by_edges = !has_it && term.size() > 2 && target_.space->kind() != Space::hierarchical;
  std::optional<Finding> best;
  for (const VariableSet& edited : by_edges ? terms_of({&term, 1}) : std::vector{term}) {
    const auto edit = std::ranges::lower_bound(edits_, edited.hash(), {}, &Edit::key);
    if (edit != edits_.end() && edit->key == edited.hash() && edit->removes != has_it &&
        (!best || edit->change > best->log_odds)) {
      best = {.log_odds = edit->change};
    }
  }
  return best;
}

std::vector<const ScoredModel*> RareSide::met(const VariableSet& term, bool has_it,
                                              std::size_t most) const {
  const auto number = posterior_->terms().find(term);
  const auto holders = number ? std::span(holders_[*number]) : std::span<const int>();
  const auto& candidates = posterior_->candidates();
  std::vector<const ScoredModel*> models;
  if (has_it) {
    for (const int index : holders.first(std::min(most, holders.size()))) {
      models.push_back(&candidates[index].scored);
    }
    return models;
  }
  auto holder = holders.begin();
  for (int index = 0; index < std::ssize(candidates) && models.size() < most; ++index) {
    if (holder != holders.end() && *holder == index) {
      ++holder;
    } else {
      models.push_back(&candidates[index].scored);
    }
  }
  return models;
}

std::vector<ScoredModel> RareSide::search(const VariableSet& term, bool has_it) const {
  std::vector<ScoredModel> seeds;
  for (const ScoredModel* model : met(term, has_it, most_seeds_)) {
    seeds.push_back(*model);
  }
  const ModelSpace& space = *target_.space;
  const Model& best = posterior_->candidates().front().scored.model;
  const Model guide = toggled(best, term, has_it, space.kind());
  const bool guide_serves = guide.contains(term) == has_it && space.contains(guide);
  if (guide_serves) {
    seeds.push_back(score_model(target_, guide));
  }
  // Setting up the narrower space takes about this long.
  if (budget_ > 0.2 * static_cast<double>(space.free_edges().size()) || seeds.empty()) {
    Constraints constraints = space.constraints();
    (has_it ? constraints.required : constraints.forbidden).push_back(term);
    const ModelSpace side(space.kind(), space.variable_count(), std::move(constraints));
    if (const auto nearest = guide_serves ? std::nullopt : nearest_model(side, guide)) {
      seeds.push_back({.model = *nearest});
    }
    // The narrower space counts the prior's choices differently, so its scores only steer.
    const Target steering{.space = &side, .prior = target_.prior, .score = target_.score};
    for (ScoredModel& seed : seeds) {
      seed = score_model(steering, std::move(seed.model));
    }
    std::erase_if(seeds, [](const ScoredModel& seed) { return seed.log_evidence == log_zero; });
    seeds = explore(steering, std::move(seeds),
                    {.leaders = leaders_expanded, .share = 0.1, .budget = budget_, .stop = stop_})
                .models;
    seeds.resize(std::min(seeds.size(), most_seeds_));
    for (ScoredModel& seed : seeds) {
      seed = score_model(target_, std::move(seed.model));
    }
  }
  std::erase_if(seeds, [](const ScoredModel& seed) { return seed.log_evidence == log_zero; });
  sort_best_first(seeds);
  seeds.erase(std::ranges::unique(seeds, {}, &ScoredModel::model).begin(), seeds.end());
  return seeds;
}

std::optional<RareSide::Finding> RareSide::find(const VariableSet& term,
                                                bool rare_side_has_it) const {
  const bool knows_all = posterior_->draws().empty();
  const std::size_t all = posterior_->candidates().size();
  std::vector<ScoredModel> found;
  std::vector<const ScoredModel*> rare;
  if (knows_all || !searches_ || stop_.stop_requested()) {
    rare = met(term, rare_side_has_it, knows_all ? all : most_compared);
  } else {
    found = search(term, rare_side_has_it);
    std::ranges::for_each(found, [&](const ScoredModel& model) { rare.push_back(&model); });
  }
  if (rare.empty()) {
    return by_one_edit(term, rare_side_has_it);
  }
  // As many models on each side hold about the same share of their side's mass.
  const auto common = met(term, !rare_side_has_it, knows_all ? all : rare.size());
  return Finding{
      .log_odds = log_mass(rare) - log_mass(common),
      .model = searches_ && !stop_.stop_requested() ? std::optional(*rare.front()) : std::nullopt};
}

}  // namespace primejump
