#include <primejump/embedding/stepper.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/chain.hpp>

#include "search/hidden_cases.hpp"
#include "search/settings.hpp"

namespace primejump {
namespace {

Plan plan_steps(const Problem& problem, const StepperOptions& options) {
  if (problem.score && table_with_hidden_cases(*problem.score) != nullptr) {
    throw SettingError("score",
                       "a stepper needs each model's evidence, which missing values and unobserved "
                       "cells leave without a closed form. Use sample().");
  }
  if (options.start == "conditional" || options.start == "auto") {
    throw SettingError("search.start",
                       "a stepper has no warm-up to choose its start in. It can be empty, "
                       "dispersed or a model.");
  }
  if (!std::isfinite(options.temperature) || !std::isfinite(1 / options.temperature) ||
      options.temperature <= 0) {
    throw SettingError("temperature",
                       fmt::format("{} is out of range. Give a finite number above 0; 1 samples "
                                   "the posterior.",
                                   options.temperature));
  }
  check_moves(options.moves, 1);
  return make_plan(problem, {.sampler = Sampler::collapsed, .start = options.start});
}

}  // namespace

struct Stepper::State {
  State(const Problem& problem, const StepperOptions& options)
      : plan(plan_steps(problem, options)),
        score(problem.score),
        prior(problem.prior.value_or(ModelPrior::usual(plan.space.variable_count()))),
        cache(*score),
        moves(options.moves),
        target{.space = &plan.space, .prior = &prior, .score = &cache},
        chain(target, plan.start, Random(options.seed, Purpose::chain, 0), {.moves = moves}) {}

  [[nodiscard]] const Replica& replica() const { return chain.replica(0); }

  Plan plan;
  std::shared_ptr<const Score> score;
  ModelPrior prior;
  CachedScore cache;
  std::vector<Move> moves;
  Target target;
  Chain chain;
};

Stepper::Stepper(const Problem& problem, const StepperOptions& options)
    : state_(std::make_unique<State>(problem, options)) {
  state_->chain.set_ladder({options.temperature});
  if (options.start == "dispersed") {
    state_->chain.disperse();
  }
}

Stepper::Stepper(Stepper&&) noexcept = default;
Stepper& Stepper::operator=(Stepper&&) noexcept = default;
Stepper::~Stepper() = default;

void Stepper::step(std::int64_t count, const std::stop_token& stop) {
  // A chain makes a batch's custom steps before its built-in ones, so they mix only one by one.
  const std::int64_t batch = state_->moves.empty() ? 1 << 20 : 1;
  for (; count > 0 && !stop.stop_requested(); count -= batch) {
    state_->chain.step(static_cast<int>(std::min(count, batch)), stop);
  }
}

void Stepper::move_to(const Model& model) {
  const auto& names = state_->score->variable_names();
  if (model.variable_count() != std::ssize(names)) {
    throw InputError(fmt::format("the model has {} variables, but the problem has {}.",
                                 model.variable_count(), names.size()));
  }
  const bool is_inside = state_->plan.space.contains(model);
  if (!is_inside || score_model(state_->target, model).log_evidence == log_zero) {
    throw InputError(fmt::format("the chain cannot move to {}, which is {}.",
                                 format_generators(model.generators(), names),
                                 is_inside ? "too large to score" : "outside the problem's space"));
  }
  state_->chain.move_to(model);
}

Model Stepper::model() const { return state_->replica().walker->model(); }

bool Stepper::contains(const VariableSet& term) const {
  if (!term.empty() && term.back() >= state_->plan.space.variable_count()) {
    return false;
  }
  return term.size() < 2 || state_->replica().walker->contains(term);
}

double Stepper::log_evidence() const { return state_->replica().rating.log_evidence; }

double Stepper::log_prior() const { return state_->replica().rating.log_prior; }

std::int64_t Stepper::steps() const { return state_->chain.steps(); }

double Stepper::acceptance_rate() const { return state_->chain.counts().front().acceptance_rate(); }

const std::vector<MoveCounts>& Stepper::move_counts() const {
  return state_->chain.mover().counts();
}

}  // namespace primejump
