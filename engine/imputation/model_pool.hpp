#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// The likeliest models that any chain of a run has met, and their best neighbours.
class ModelPool {
 public:
  /// One chain's visits since the last ranking.
  class Tally {
   public:
    void note(const Walker& walker);

   private:
    friend class ModelPool;
    struct Entry {
      Model model;
      double visits = 0;
    };

    std::unordered_map<std::uint64_t, Entry> entries_;
  };

  /// What the target points to must outlive this.
  explicit ModelPool(const Target& reference) : reference_(reference) {}

  /// It lives as long as this. Safe to call from several threads.
  [[nodiscard]] Tally& add_tally();
  /// From the likeliest down. It takes in the tallies, so no chain may be running.
  [[nodiscard]] const std::vector<Model>& ranked(double budget);

 private:
  Target reference_;
  std::mutex mutex_;
  std::deque<Tally> tallies_;
  std::unordered_map<Model, double> shares_;
  std::vector<Model> ranked_;
};

}  // namespace primejump
