#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include <primejump/samplers/chain.hpp>

namespace primejump {

struct EnsembleOptions {
  int chains = 4;
  std::uint64_t seed = 1;
  Purpose purpose = Purpose::chain;
  bool disperse = true;
  bool temper = true;
  /// The most draws that a chain keeps.
  std::size_t trace_capacity = 2048;
};

/// A stretch of sampling in which nothing adapts. All that came before it is its warm-up.
struct Round {
  Target target;
  Ladder ladder;
  /// One per chain, with the same number of draws.
  std::vector<Trace> traces;
  /// One per rung, summed over the chains.
  std::vector<RungCounts> counts;
  /// What the warm-up found, which is independent of the traces.
  std::vector<Model> warmup_models;
  /// Per chain.
  std::int64_t warmup_steps = 0;
};

/// Independent chains that share a ladder, run in rounds.
class Ensemble {
 public:
  /// `start` must be in the target's space and small enough to score.
  Ensemble(const Target& target, const Model& start, const EnsembleOptions& options);

  /// Extends the round by exactly this many proposals per chain, or until a stop request.
  void run(std::int64_t steps, const std::stop_token& stop = {});
  /// Turns the round into warm-up, and tunes the ladder on it. True if the ladder got much hotter,
  /// which says that it is not tuned yet.
  bool start_round();
  /// Starts a round on another target with the same space.
  void start_round(const Target& target);

  /// The present round or, if that was cut short and is the shorter one, the one before it.
  [[nodiscard]] Round longest_round() const;
  [[nodiscard]] Round round() const;
  /// The best model that each chain has reached.
  [[nodiscard]] std::vector<Model> best_models() const;
  /// Those that beat every chain, in order of time.
  [[nodiscard]] std::vector<Milestone> milestones() const;

  [[nodiscard]] std::int64_t scan_steps() const {
    return Chain::steps_per_rung * std::ssize(ladder_);
  }
  /// The proposals per chain after which each rung has tried about each edit once.
  [[nodiscard]] std::int64_t sweep_steps() const;
  /// Per chain, in the present round and in all.
  [[nodiscard]] std::int64_t round_steps() const { return steps() - warmup_steps_; }
  [[nodiscard]] std::int64_t steps() const;
  /// The work of scoring so far, in the units of Score::cost.
  [[nodiscard]] double cost() const;

 private:
  void restart();

  Target target_;
  std::size_t trace_capacity_;
  Ladder ladder_;
  std::vector<Chain> chains_;
  std::vector<Model> warmup_models_;
  std::int64_t warmup_steps_ = 0;
  std::optional<Round> previous_;
};

}  // namespace primejump
