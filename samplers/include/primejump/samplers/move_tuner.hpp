#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include <primejump/samplers/chain.hpp>

namespace primejump {

/// Whether a space has so many edits that plain uniform ones waste most of a chain's time.
[[nodiscard]] bool is_wide(const ModelSpace& space);

/// Chooses the moves of some chains from how they have fared, and counts their work.
class MoveTuner {
 public:
  explicit MoveTuner(const ModelSpace& space);

  /// The chains' tallies must have this size.
  [[nodiscard]] std::size_t tally_slots() const { return tally_.slots().size(); }
  [[nodiscard]] const Moves& moves() const { return moves_; }

  /// Empties the chains' tallies. `traces` are those of a round that has just ended, if any.
  void tune(const Target& target, std::span<Chain> chains, std::span<const Trace> traces = {});
  /// These two apply from the next tuning on.
  void add_leap(const Model& first, const Model& second, Space space) {
    leaps_.add(first, second, space);
  }
  void set_guide(std::shared_ptr<const Guide> guide) { moves_.guide = std::move(guide); }
  /// Drops what the chains and this have tallied.
  void forget(std::span<Chain> chains);

  /// Adds the work that the chains did since the last call, at the present prices.
  void count_cost(std::span<const Chain> chains);
  /// In the units of Score::cost.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  /// A kind of work: what one piece costs at present, and how many have been paid for.
  struct Work {
    double price = 0;
    std::int64_t paid = 0;
  };

  void note_needs(std::span<const Trace> traces);
  void choose_screen(const Target& target, const Walker& typical);

  Moves moves_;
  EditTally tally_;
  Needs needs_;
  Leaps leaps_;
  Work steps_;
  Work ratings_;
  Work estimates_;
  double cost_ = 0;
};

}  // namespace primejump
