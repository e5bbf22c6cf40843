#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/samplers/ladder.hpp>
#include <primejump/samplers/random.hpp>
#include <primejump/samplers/trace.hpp>
#include <primejump/samplers/walker.hpp>

namespace primejump {

/// A model that was better than any that its chain had reached before.
struct Milestone {
  std::chrono::steady_clock::time_point time;
  double log_evidence = 0;
  double log_posterior = 0;
};

/// The collapsed reversible-jump sampler with parallel tempering: a model at each temperature, and
/// everything else that its course depends on.
class Chain {
 public:
  /// Proposals at each temperature between two rounds of swaps.
  static constexpr int steps_per_rung = 8;

  /// Starts every rung at `start`, which must be in the space and small enough to score.
  Chain(const Target& target, const Model& start, const Ladder& ladder, Random random);

  /// Adds a few random terms at each rung.
  void disperse();
  /// Each new rung takes the model of the nearest old one.
  void set_ladder(const Ladder& ladder);
  /// Keeps the models, and forgets their ratings. The space must be the same.
  void set_target(const Target& target);
  /// Starts a new trace, at the current model, and new counts.
  void restart_trace(std::size_t capacity);

  /// Makes `steps_per_rung` proposals at each temperature, offers swaps, and extends the trace.
  /// A stop request cuts it short.
  void scan(const std::stop_token& stop = {});
  /// Makes proposals at temperature 1 only.
  void step(int count, const std::stop_token& stop = {});

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] std::span<const RungCounts> counts() const { return counts_; }
  [[nodiscard]] const Walker& walker(std::size_t rung) const { return *replicas_[rung].walker; }
  /// The most probable model that any rung has reached.
  [[nodiscard]] const ScoredModel& best() const { return best_; }
  [[nodiscard]] std::span<const Milestone> milestones() const { return milestones_; }
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  /// How many proposals had to be rated and could not be recalled.
  [[nodiscard]] std::int64_t ratings() const { return ratings_; }

 private:
  struct Replica {
    std::unique_ptr<Walker> walker;
    Rating rating;
  };
  struct Memory {
    std::uint64_t key = ~std::uint64_t{0};
    Rating rating;
  };

  void advance(std::size_t rung, int count, const std::stop_token& stop);
  void swap_rungs();
  Rating rate_and_remember(Replica& replica, int edit);
  void note_best(const Replica& replica);

  Target target_;
  Random random_;
  std::vector<double> coldness_;
  std::vector<Replica> replicas_;
  std::vector<RungCounts> counts_;
  // Ratings by model key, one slot each, so that a familiar proposal costs one look-up.
  std::vector<Memory> memory_;
  Trace trace_;
  ScoredModel best_;
  std::vector<Milestone> milestones_;
  std::int64_t steps_ = 0;
  std::int64_t scans_ = 0;
  std::int64_t ratings_ = 0;
};

/// Runs the chains in parallel for `scans` scans each, keeping them level, until a stop request.
void run_chains(std::span<Chain> chains, std::int64_t scans, const std::stop_token& stop);

}  // namespace primejump
