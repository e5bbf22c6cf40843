#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/samplers/follower.hpp>
#include <primejump/samplers/kernel.hpp>
#include <primejump/samplers/mover.hpp>
#include <primejump/samplers/snapshots.hpp>
#include <primejump/samplers/trace.hpp>

namespace primejump {

/// A model that was better than any that its chain had reached before.
struct Milestone {
  std::chrono::steady_clock::time_point time;
  double log_evidence = 0;
  double log_posterior = 0;
};

struct ChainOptions {
  /// For what it remembers of scores.
  std::size_t cache_bytes = std::size_t{1} << 26U;
  /// The size of its EditTally.
  std::size_t tally_slots = 0;
  /// The most draws that it keeps with their latent values.
  std::size_t snapshots = 0;
  /// Users' moves, which must outlive the chain.
  std::span<const Move> moves{};
};

/// The reversible-jump sampler with parallel tempering: a model at each temperature, and
/// everything else that its course depends on.
class Chain {
 public:
  /// Starts at temperature 1 alone. `start` must be in the space and small enough to score.
  Chain(const Target& target, const Model& start, Random random, const ChainOptions& options = {});

  /// Adds a few random terms at each rung.
  void disperse();
  /// Each new rung takes the model of the nearest old one.
  void set_ladder(const Ladder& ladder);
  /// Keeps the models, and forgets their ratings. The space must be the same.
  void set_target(const Target& target);
  /// Moves every rung to a model of the space that is small enough to score.
  void move_to(const Model& model);
  /// Moves the first rung to the best model that the chain has reached, unless it is within
  /// `margin` of that one's log posterior.
  void return_to_best(double margin);
  /// From the next trace on, the draws are the follower's.
  void set_follower(std::unique_ptr<Follower> follower) { follower_ = std::move(follower); }
  /// Starts new counts, and this trace at the current model.
  void restart_trace(Trace trace);

  /// Makes `steps_per_rung` proposals at each temperature, or more at the first, offers swaps, and
  /// extends the trace. A stop request cuts it short.
  void scan(const std::stop_token& stop = {});
  /// Makes proposals at the first rung only.
  void step(int count, const std::stop_token& stop = {});

  [[nodiscard]] std::int64_t scan_steps() const {
    return first_rung_steps() + (kernel_.moves().steps_per_rung * (std::ssize(replicas_) - 1));
  }
  [[nodiscard]] Kernel& kernel() { return kernel_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  /// Its counts are those of the first rung.
  [[nodiscard]] const Mover& mover() const { return mover_; }
  [[nodiscard]] Trace& trace() { return trace_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const LatentTrace& latent_trace() const { return latent_trace_; }
  [[nodiscard]] const Follower* follower() const { return follower_.get(); }
  [[nodiscard]] std::span<const RungCounts> counts() const { return counts_; }
  [[nodiscard]] const Replica& replica(std::size_t rung) const { return replicas_[rung]; }
  /// The most probable model that any rung has reached.
  [[nodiscard]] const Replica& best() const { return best_; }
  /// Of those that come in quick succession, only the last.
  [[nodiscard]] std::span<const Milestone> milestones() const { return milestones_; }
  [[nodiscard]] std::int64_t steps() const { return steps_; }

 private:
  void advance(std::size_t rung, int count, const std::stop_token& stop);
  int make_custom_steps(std::size_t rung, int count, const std::stop_token& stop);
  [[nodiscard]] int first_rung_steps() const;
  void swap_rungs();
  void record();
  void note_if_best(const Replica& replica);

  Target target_;
  Random random_;
  Kernel kernel_;
  Mover mover_;
  std::vector<double> coldness_{1};
  std::vector<Replica> replicas_;
  std::vector<RungCounts> counts_{RungCounts()};
  Trace trace_;
  std::size_t snapshot_capacity_;
  LatentTrace latent_trace_;
  std::unique_ptr<Follower> follower_;
  Replica best_;
  std::vector<Milestone> milestones_;
  std::int64_t steps_ = 0;
  std::int64_t scans_ = 0;
};

/// Runs the chains in parallel for `scans` scans each, keeping them level, until a stop request.
void run_chains(std::span<Chain> chains, std::int64_t scans, const std::stop_token& stop);

}  // namespace primejump
