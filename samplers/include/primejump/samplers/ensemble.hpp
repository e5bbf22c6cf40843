#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/samplers/move_tuner.hpp>

namespace primejump {

struct EnsembleOptions {
  int chains = 4;
  std::uint64_t seed = 1;
  Purpose purpose = Purpose::chain;
  bool disperse = true;
  bool temper = true;
  /// The most draws that a chain keeps.
  std::size_t trace_capacity = 2048;
  /// And the most that it keeps with their latent values.
  std::size_t snapshots = 0;
  /// For what the chains remember of scores, between them.
  std::size_t cache_bytes = std::size_t{1} << 28U;
  /// About how much work the run can do, in the units of Score::cost. It limits the ladder.
  double budget = 1e12;
  /// Users' moves, which must outlive the ensemble.
  std::span<const Move> moves{};
};

/// A stretch of sampling in which nothing adapts. All that came before it is its warm-up.
struct Round {
  Target target;
  Ladder ladder;
  /// One per chain, with the same number of draws.
  std::vector<Trace> traces;
  /// One per chain.
  std::vector<LatentTrace> latent_traces;
  /// One per rung, summed over the chains.
  std::vector<RungCounts> counts;
  /// What the warm-up found, which is independent of the traces.
  std::vector<ScoredModel> warmup_models;
  /// Per chain.
  std::int64_t warmup_steps = 0;
  bool is_screened = false;
  /// At the first rung, summed over the chains.
  std::vector<MoveCounts> move_counts{};
};

/// Independent chains that share a ladder, run in rounds.
class Ensemble {
 public:
  /// `start` must be in the target's space and small enough to score.
  Ensemble(const Target& target, const Model& start, const EnsembleOptions& options);

  /// Warm-up: moves a chain to a model of the space that is small enough to score.
  void move_chain(std::size_t chain, const Model& model);
  /// Warm-up: lets every chain make the guide's proposals from now on.
  void set_guide(std::shared_ptr<const Guide> guide);
  /// Warm-up in a wide space whose edits are dear: builds each chain's model from a decomposable
  /// one, strong terms first. In random order, weak terms would swell the covers and crowd out
  /// better ones. Elsewhere it does nothing. It makes at most `most_steps` proposals.
  void build_up(std::int64_t most_steps, const std::stop_token& stop = {});
  /// Whether it pays to anneal before tempering: in a wide space whose edits are cheap.
  [[nodiscard]] bool should_anneal() const {
    return is_wide(*target_.space) && rates_locally(target_);
  }
  /// Warm-up: heats and cools each chain in at most this many proposals, and starts a round. The
  /// first call only descends. True if it is time for tempering, as when the chains' best models
  /// are about equally good.
  bool anneal(std::int64_t steps, const std::stop_token& stop = {});
  /// Warm-up: gives each chain those of find_hidden_terms that improve its model, and starts a
  /// round. The models on both sides of such a jump count as found.
  void try_hidden_terms(const std::stop_token& stop = {});
  /// The same for chains with latent values, which get a leap to each term that `judge` finds.
  void add_leaps_to_hidden_terms(const Target& judge, const std::stop_token& stop = {});
  /// Gives each chain a follower that starts at its model, and starts a round.
  void add_followers(const std::function<std::unique_ptr<Follower>(const Model&)>& make);
  /// At the start of a round: says how long it will be, which spares recording draws only to drop
  /// them.
  void expect(std::int64_t steps);
  /// Extends the round by exactly this many proposals per chain, or until a stop request.
  void run(std::int64_t steps, const std::stop_token& stop = {});
  /// Turns the round into warm-up, and tunes the ladder on it. True if the ladder got much hotter,
  /// which says that it is not tuned yet.
  bool start_round();
  /// Starts a round on another target with the same space. `found` replaces the models of the
  /// warm-up, and has that target's scores.
  void start_round(const Target& target, std::vector<ScoredModel> found);

  /// The present round or, if that was cut short and is the shorter one, the one before it.
  [[nodiscard]] Round longest_round() const;
  [[nodiscard]] Round round() const;
  /// The best model that each chain has reached.
  [[nodiscard]] std::vector<ScoredModel> best_models() const;
  /// The log posterior of the worst of them.
  [[nodiscard]] double worst_best() const;
  /// About how much the log posteriors of draws from one mode differ.
  [[nodiscard]] double spread_of_mode() const;
  /// Those that beat every chain, in order of time.
  [[nodiscard]] std::vector<Milestone> milestones() const;

  [[nodiscard]] std::int64_t scan_steps() const { return chains_.front().scan_steps(); }
  /// The proposals per chain after which each rung has tried about each edit once.
  [[nodiscard]] std::int64_t sweep_steps() const;
  /// Per chain, in the present round and in all.
  [[nodiscard]] std::int64_t round_steps() const { return steps() - warmup_steps_; }
  [[nodiscard]] std::int64_t steps() const;
  /// The work of scoring so far, in the units of Score::cost.
  [[nodiscard]] double cost() const;

 private:
  void restart();
  void start_from_decomposable(const std::stop_token& stop);
  [[nodiscard]] bool are_level(double margin) const;
  [[nodiscard]] double term_strength() const;
  void set_moves(const Moves& moves);
  void set_ladder(const Ladder& ladder);
  void tune_moves(std::span<const Trace> traces = {});

  Target target_;
  EnsembleOptions options_;
  Ladder ladder_;
  double least_top_ = 1;
  double start_log_evidence_;
  int annealings_ = 0;
  // Where annealings ended and jumps to hidden terms went, the latest last.
  std::vector<ScoredModel> modes_;
  MoveTuner tuner_;
  std::vector<Chain> chains_;
  std::vector<ScoredModel> warmup_models_;
  std::int64_t warmup_steps_ = 0;
  double warmup_cost_ = 0;
  std::optional<Round> previous_;
};

}  // namespace primejump
