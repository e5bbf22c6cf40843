#include "supervisor.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <utility>

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <primejump/error.hpp>

namespace primejump {
namespace {

constexpr int most_threads = 1024;
constexpr double verification_share = 0.95;
// After an interrupt, optional parts of the report still get this long.
constexpr double seconds_of_grace = 0.5;

}  // namespace

void check_resources(int threads, double seconds) {
  if (threads < 0 || threads > most_threads) {
    throw SettingError(
        "threads", fmt::format("{} is out of range. Give 1 to {}, or 0 for every core.", threads,
                               most_threads));
  }
  if (std::isnan(seconds) || seconds <= 0) {
    throw SettingError("search.seconds",
                       fmt::format("{} is not a time limit. Give a number above 0.", seconds));
  }
}

Supervisor::Supervisor(int threads, std::optional<double> seconds, double search_share,
                       Observer observer)
    : threads_(threads > 0 ? threads : tbb::info::default_concurrency()),
      observer_(std::move(observer)) {
  const double limit = seconds.value_or(std::numeric_limits<double>::infinity());
  deadlines_ = planned_ = {std::min(search_share, verification_share) * limit,
                           verification_share * limit, limit};
}

double Supervisor::seconds_elapsed() const { return seconds_at(std::chrono::steady_clock::now()); }

void Supervisor::publish(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  progress_ = progress;
  progress_.seconds_elapsed = seconds_elapsed();
}

void Supervisor::watch() {
  const double now = seconds_elapsed();
  if (interrupted()) {
    deadlines_ = {0, 0, std::min(deadlines_.back(), now + seconds_of_grace)};
  }
  for (std::size_t phase = 0; phase < stops_.size(); ++phase) {
    if (now >= deadlines_.at(phase)) {
      stops_.at(phase).request_stop();
    }
  }
}

void Supervisor::run(const std::function<void()>& work) {
  // TBB gives an arena no more threads than there are cores, unless it is told to.
  std::optional<tbb::global_control> more_threads;
  if (threads_ > tbb::info::default_concurrency()) {
    more_threads.emplace(tbb::global_control::max_allowed_parallelism, threads_);
  }
  watch();
  tbb::task_arena arena(threads_);
  auto finished = std::async(std::launch::async, [&] { arena.execute(work); });
  try {
    constexpr int ticks_per_report = 10;
    for (int tick = 1;
         finished.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready; ++tick) {
      watch();
      if (observer_.on_progress && tick % ticks_per_report == 0) {
        std::unique_lock lock(mutex_);
        Progress progress = progress_;
        lock.unlock();
        const double now = seconds_elapsed();
        const double end =
            std::min(progress.seconds_elapsed + progress.seconds_left, deadlines_.back());
        progress.seconds_elapsed = now;
        progress.seconds_left = std::max(end - now, 0.0);
        observer_.on_progress(progress);
      }
    }
  } catch (...) {
    std::ranges::for_each(stops_, &std::stop_source::request_stop);
    throw;
  }
  finished.get();
}

}  // namespace primejump
