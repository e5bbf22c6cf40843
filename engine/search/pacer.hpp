#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>

#include <primejump/samplers/ensemble.hpp>

#include "supervisor.hpp"

namespace primejump {

/// Runs an ensemble against the clock, and tells the observer how far it has come.
class Pacer {
 public:
  /// Both must outlive this.
  Pacer(Ensemble& ensemble, int chains, Supervisor& supervisor)
      : ensemble_(&ensemble),
        chains_(chains),
        supervisor_(&supervisor),
        stop_(supervisor.stop(Supervisor::Phase::search)) {}

  /// These two take at most `most_steps` in all. Without it, they go by the time limit.
  void build_up(std::optional<std::int64_t> most_steps);
  /// Anneals for longer and longer until the chains are level. True if the time ran out first.
  bool anneal(std::optional<std::int64_t> most_steps);
  /// Extends the round. `steps_left`, which includes these, is a guess for the whole run.
  void advance(std::int64_t steps, Progress::Stage stage, std::int64_t steps_left);

  void note_error(double largest) { largest_error_ = largest; }
  void announce_verification() { publish(Progress::Stage::verifying, 1); }

  [[nodiscard]] bool stopped() const { return stop_.stop_requested(); }
  /// Spent in the chains.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void publish(Progress::Stage stage, double seconds_left);
  void note_time(double start, std::int64_t steps);
  [[nodiscard]] double seconds_for(std::int64_t steps) const {
    return seconds_per_step_ * static_cast<double>(steps);
  }

  Ensemble* ensemble_;
  int chains_;
  Supervisor* supervisor_;
  std::stop_token stop_;
  double seconds_ = 0;
  double seconds_per_step_ = 0;
  std::optional<double> largest_error_;
};

}  // namespace primejump
