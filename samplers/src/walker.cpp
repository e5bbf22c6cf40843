#include <primejump/samplers/walker.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "user_values.hpp"
#include "walkers.hpp"

namespace primejump {
namespace {

double custom_log_prior(const ModelPrior& prior, const Model& model) {
  const double log_weight = prior.log_weight(model);
  if (!is_usable_log(log_weight)) {
    throw InputError(fmt::format(
        "the model prior returned {}, which is not finite or is too large to add up. To rule "
        "models out, use require, forbid or max_order.",
        log_weight));
  }
  return log_weight;
}

double log_prior_of(const Target& target, const Model& model) {
  const ModelPrior& prior = *target.prior;
  if (prior.kind() == ModelPrior::Kind::custom) {
    return custom_log_prior(prior, model);
  }
  if (prior.kind() == ModelPrior::Kind::uniform) {
    return 0;
  }
  if (target.space->kind() == Space::hierarchical) {
    return prior.log_weight(make_walker(target, model)->choices());
  }
  return prior.log_weight(target.space->edge_choices(model.edge_count()));
}

}  // namespace

ScoredModel score_model(const Target& target, Model model) {
  const double log_evidence = target.score != nullptr ? target.score->log_evidence(model) : 0;
  const double log_prior = log_prior_of(target, model);
  return {.model = std::move(model), .log_evidence = log_evidence, .log_prior = log_prior};
}

bool rates_locally(const Target& target) {
  return target.space->kind() != Space::hierarchical &&
         (target.score == nullptr || target.score->is_nodewise() ||
          (target.space->kind() == Space::decomposable && target.score->score().ties().empty()));
}

double edit_cost(const Target& target, const Model& model) {
  // The few scores that a local edit needs are nearly always cached.
  constexpr double local_edit = 0.15;
  return target.score == nullptr || rates_locally(target) ? local_edit : target.score->cost(model);
}

void sort_best_first(std::vector<ScoredModel>& models) {
  std::ranges::sort(models, [](const ScoredModel& left, const ScoredModel& right) {
    return left.log_posterior() != right.log_posterior()
               ? left.log_posterior() > right.log_posterior()
               : left.model < right.model;
  });
}

Rating Walker::rate_after(int edit, const Rating& /*current*/, std::optional<double> log_evidence) {
  if (!allows(edit)) {
    return {};
  }
  const int undo = apply(edit);
  Rating rating;
  try {
    rating = rate(log_evidence);
  } catch (...) {
    // A user's prior or score may throw, and a chain that is stepped by hand outlives that.
    apply(undo);
    throw;
  }
  apply(undo);
  return rating;
}

Model Walker::model_after(int edit) {
  const int undo = apply(edit);
  Model result = model();
  apply(undo);
  return result;
}

Rating Walker::rate(std::optional<double> log_evidence) const {
  if (!log_evidence && target_.score != nullptr) {
    log_evidence = target_.score->log_evidence(model());
  }
  const ModelPrior& prior = *target_.prior;
  return {.log_evidence = log_evidence.value_or(0),
          .log_prior = prior.kind() == ModelPrior::Kind::custom ? custom_log_prior(prior, model())
                                                                : prior.log_weight(choices()),
          .log_proposals = std::log(edit_count() + 1.0)};
}

std::unique_ptr<Walker> make_walker(const Target& target) {
  return target.space->kind() == Space::hierarchical ? make_hierarchical_walker(target)
                                                     : make_graph_walker(target);
}

std::unique_ptr<Walker> make_walker(const Target& target, const Model& start) {
  auto walker = make_walker(target);
  walker->reset(start);
  return walker;
}

}  // namespace primejump
