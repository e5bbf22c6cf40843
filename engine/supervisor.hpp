#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

#include <primejump/search/search.hpp>

namespace primejump {

/// Runs work on a set number of threads, while the calling thread watches the clock and talks to
/// the observer.
class Supervisor {
 public:
  /// The phases of a run. Each must end early enough to leave time for those after it.
  enum class Phase : std::size_t { search, verification, report };

  /// `search_share` is the part of the time limit that the search phase may use.
  Supervisor(int threads, std::optional<double> seconds, double search_share, Observer observer);

  /// Rethrows what the work or the observer throws.
  void run(const std::function<void()>& work);

  [[nodiscard]] std::stop_token stop(Phase phase) const {
    return stops_.at(static_cast<std::size_t>(phase)).get_token();
  }
  /// In seconds from the start; infinite without a time limit.
  [[nodiscard]] double deadline(Phase phase) const {
    return planned_.at(static_cast<std::size_t>(phase));
  }
  [[nodiscard]] bool interrupted() const { return observer_.stop.stop_requested(); }
  [[nodiscard]] double seconds_elapsed() const;
  [[nodiscard]] double seconds_at(std::chrono::steady_clock::time_point time) const {
    return std::chrono::duration<double>(time - start_).count();
  }
  /// Sets what the observer is told next. `seconds_left` then counts down by itself.
  void publish(const Progress& progress);

 private:
  void watch();

  int threads_;
  Observer observer_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::array<double, 3> planned_{};
  // Brought forward by an interrupt.
  std::array<double, 3> deadlines_{};
  std::array<std::stop_source, 3> stops_;
  std::mutex mutex_;
  Progress progress_;
};

/// Throws SettingError unless these are usable.
void check_resources(int threads, double seconds);

}  // namespace primejump
