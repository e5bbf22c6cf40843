#include <primejump/service/service.hpp>

#include <array>
#include <chrono>
#include <future>
#include <mutex>
#include <stop_token>
#include <utility>

#include "service/commands.hpp"

namespace primejump::service {
namespace {

constexpr std::chrono::milliseconds watch_interval{50};

Map progress_map(const Progress& progress) {
  constexpr std::array stages{"enumerating", "warming up", "sampling", "verifying"};
  Map map;
  map.set("stage", std::string(stages.at(static_cast<std::size_t>(progress.stage))));
  map.set("seconds_elapsed", progress.seconds_elapsed);
  map.set("seconds_left", progress.seconds_left);
  map.set("steps", progress.steps);
  map.set("largest_se", progress.largest_se ? Value(*progress.largest_se) : Value());
  return map;
}

// The command line's flags are arguments here.
InputError reworded(const InputError& error) {
  std::string message = error.what();
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> words{
      {{"--set ", ""},
       {"--given", "'given'"},
       {"--overwrite", "'overwrite'"},
       {"--out", "'directory'"}}};
  for (const auto& [flag, argument] : words) {
    if (const std::size_t place = message.find(flag);
        place == 0 || (place != std::string::npos && !argument.empty())) {
      message.replace(place, flag.size(), argument);
    }
  }
  return InputError{message};
}

}  // namespace

Value call(std::string_view command, Map request, const Watcher& watcher) {
  const Command action = find_command(command);
  std::stop_source stop;  // NOLINT(misc-const-correctness): only libstdc++ allows that
  std::mutex mutex;
  Value news;
  const Observer observer{.on_progress =
                              [&](const Progress& progress) {
                                const std::scoped_lock lock(mutex);
                                news = progress_map(progress);
                              },
                          .stop = stop.get_token()};
  // R and Python may be called only from their own thread, and must be even while a table is read
  // or a model fitted, which report no progress. So all of the work is on another.
  auto reply = std::async(std::launch::async, [&] {
    try {
      Job job = open_job(std::move(request));
      return action(job, observer);
    } catch (const InputError& error) {
      throw reworded(error);
    }
  });
  try {
    while (watcher && reply.wait_for(watch_interval) != std::future_status::ready) {
      std::unique_lock lock(mutex);
      const Value progress = std::exchange(news, {});
      lock.unlock();
      if (!watcher(progress)) {
        stop.request_stop();
      }
    }
  } catch (...) {
    stop.request_stop();
    reply.wait();
    throw;
  }
  return reply.get();
}

}  // namespace primejump::service
