#include <algorithm>
#include <chrono>
#include <functional>
#include <utility>

#include <tbb/concurrent_priority_queue.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <primejump/samplers/chain.hpp>

namespace primejump {
namespace {

/// Scans for a moment, and returns how many scans it made.
std::int64_t take_turn(Chain& chain, std::int64_t most, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::milliseconds(20);
  std::int64_t made = 0;
  // Bursts grow, so that cheap scans rarely pay for the clock and dear ones are still timed.
  for (std::int64_t burst = 1; made < most && Clock::now() < end;
       burst = std::min<std::int64_t>(2 * burst, 256)) {
    for (const auto last = std::min(most, made + burst); made < last; ++made) {
      if (stop.stop_requested()) {
        return made;
      }
      chain.scan(stop);
    }
  }
  return made;
}

}  // namespace

// Threads take the chain that is furthest behind, so that with fewer threads than chains a stop
// still finds them all about level. How the scans are split into turns changes no result.
void run_chains(std::span<Chain> chains, std::int64_t scans, const std::stop_token& stop) {
  using Backlog = std::pair<std::int64_t, Chain*>;
  tbb::concurrent_priority_queue<Backlog> waiting;
  for (Chain& chain : chains) {
    waiting.emplace(scans, &chain);
  }
  const int workers =
      std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(chains.size()));
  tbb::parallel_for(0, workers, [&](int /*worker*/) {
    // An exception in one chain cancels the group, and must not wait for the others to finish.
    for (Backlog backlog; !stop.stop_requested() && !tbb::is_current_task_group_canceling() &&
                          waiting.try_pop(backlog);) {
      backlog.first -= take_turn(*backlog.second, backlog.first, stop);
      if (backlog.first > 0) {
        waiting.push(backlog);
      }
    }
  });
}

}  // namespace primejump
