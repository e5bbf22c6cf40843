#include <primejump/samplers/mover.hpp>

#include <cmath>
#include <cstddef>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "user_values.hpp"

namespace primejump {
namespace {

// Of writing out a model, reading one back and recalling its components, for each variable.
constexpr double cost_per_variable = 0.5;

}  // namespace

void check_moves(std::span<const Move> moves, double most_share) {
  double total = 0;
  for (const Move& move : moves) {
    if (!move.propose) {
      throw SettingError(
          "moves", fmt::format("the move '{}' has no function. Set Move::propose.", move.name));
    }
    if (std::isnan(move.share) || move.share <= 0) {
      throw SettingError("moves", fmt::format("the move '{}' has a share of {}. Give a number "
                                              "above 0; 0.1 is usual.",
                                              move.name, move.share));
    }
    total += move.share;
  }
  constexpr double rounding = 1e-9;
  if (total > most_share + rounding) {
    throw SettingError(
        "moves", fmt::format("the shares add up to {:g}, and can come to {:g} at most. Lower them.",
                             total, most_share));
  }
}

std::optional<Proposal> draw_proposal(const Move& move, const Model& model, Random& random) {
  std::optional<Proposal> proposal = move.propose(model, random);
  if (!proposal) {
    return std::nullopt;
  }
  if (proposal->model.variable_count() != model.variable_count()) {
    throw InputError(
        fmt::format("the move '{}' proposed a model of {} variables, and the problem has {}. To "
                    "stay put, return std::nullopt.",
                    move.name, proposal->model.variable_count(), model.variable_count()));
  }
  if (proposal->log_hastings == log_zero || proposal->model == model) {
    return std::nullopt;
  }
  if (!is_usable_log(proposal->log_hastings)) {
    throw InputError(fmt::format(
        "the move '{}' returned {} as its log Hastings ratio. Return a finite number, or minus "
        "infinity where there is no way back.",
        move.name, proposal->log_hastings));
  }
  return proposal;
}

Mover::Mover(const Target& target, std::span<const Move> moves) : moves_(moves) {
  set_target(target);
  restart_counts();
}

void Mover::set_target(const Target& target) {
  target_ = target;
  landing_ = empty() ? nullptr : make_walker(target);
}

void Mover::restart_counts() {
  counts_.clear();
  counts_.reserve(moves_.size());
  for (const Move& move : moves_) {
    counts_.push_back({.name = move.name});
  }
}

bool Mover::step(Replica& replica, double coldness, Random& random, bool is_counted) {
  double draw = random.uniform();
  for (std::size_t index = 0; index < moves_.size(); ++index) {
    draw -= moves_[index].share;
    if (draw < 0) {
      const bool accepted = try_move(moves_[index], replica, coldness, random);
      counts_[index].proposals += is_counted ? 1 : 0;
      counts_[index].accepted += is_counted && accepted ? 1 : 0;
      return true;
    }
  }
  return false;
}

bool Mover::try_move(const Move& move, Replica& replica, double coldness, Random& random) {
  cost_ += cost_per_variable * target_.space->variable_count();
  const std::optional<Proposal> proposal = draw_proposal(move, replica.walker->model(), random);
  if (!proposal || !target_.space->contains(proposal->model)) {
    return false;
  }
  const double log_evidence =
      target_.score != nullptr ? target_.score->log_evidence(proposal->model) : 0;
  if (log_evidence == log_zero) {
    return false;
  }
  landing_->reset(proposal->model);
  const Rating proposed = landing_->rate(log_evidence);
  if (!random.accept((coldness * (proposed.log_evidence - replica.rating.log_evidence)) +
                     (proposed.log_prior - replica.rating.log_prior) + proposal->log_hastings)) {
    return false;
  }
  std::swap(replica.walker, landing_);
  replica.rating = proposed;
  return true;
}

}  // namespace primejump
