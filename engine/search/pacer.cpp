#include "search/pacer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace primejump {
namespace {

constexpr std::int64_t first_annealing_sweeps = 8;
// Of the time for the search.
constexpr double annealing_share = 0.85;

}  // namespace

void Pacer::publish(Progress::Stage stage, double seconds_left) {
  supervisor_->publish({.stage = stage,
                        .seconds_left = seconds_left,
                        .steps = ensemble_->steps() * chains_,
                        .largest_se = largest_error_});
}

void Pacer::note_time(double start, std::int64_t steps) {
  const double seconds = supervisor_->seconds_elapsed() - start;
  seconds_ += seconds;
  if (steps > 0) {
    seconds_per_step_ = seconds / static_cast<double>(steps);
  }
}

void Pacer::build_up(std::optional<std::int64_t> most_steps) {
  const double start = supervisor_->seconds_elapsed();
  publish(Progress::Stage::warming_up,
          most_steps ? 0 : supervisor_->deadline(Supervisor::Phase::report));
  ensemble_->build_up(most_steps.value_or(std::numeric_limits<std::int64_t>::max()), stop_);
  note_time(start, ensemble_->steps());
}

bool Pacer::anneal(std::optional<std::int64_t> most_steps) {
  const double deadline = annealing_share * supervisor_->deadline(Supervisor::Phase::search);
  std::int64_t length = first_annealing_sweeps * ensemble_->sweep_steps();
  for (bool is_last = !ensemble_->should_anneal(); !is_last && !stopped(); length *= 2) {
    const double start = supervisor_->seconds_elapsed();
    const double room = most_steps ? static_cast<double>(*most_steps - ensemble_->steps())
                                   : (deadline - start) / std::max(seconds_per_step_, 1e-12);
    // The last takes all that is left, rather than leave too little for a longer one.
    is_last = room < 3 * static_cast<double>(length);
    length = is_last ? std::max<std::int64_t>(std::llround(room), 0) : length;
    publish(Progress::Stage::warming_up, seconds_for(4 * length));
    const bool are_level = ensemble_->anneal(length, stop_);
    note_time(start, length);
    if (are_level || is_last) {
      return is_last && !most_steps;
    }
  }
  return false;
}

void Pacer::advance(std::int64_t steps, Progress::Stage stage, std::int64_t steps_left) {
  // Pieces only serve the progress report; whole scans keep them from changing the chains.
  constexpr std::int64_t pieces = 16;
  const std::int64_t scan = ensemble_->scan_steps();
  const std::int64_t piece = seconds_for(steps) > 2 ? ((steps / pieces / scan) + 1) * scan : steps;
  ensemble_->expect(steps);
  for (std::int64_t done = 0; done < steps && !stopped(); done += piece) {
    const std::int64_t length = std::min(piece, steps - done);
    publish(stage, seconds_for(steps_left - done));
    const double start = supervisor_->seconds_elapsed();
    ensemble_->run(length, stop_);
    note_time(start, length);
  }
}

}  // namespace primejump
