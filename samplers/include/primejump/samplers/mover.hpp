#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <primejump/samplers/kernel.hpp>
#include <primejump/samplers/move.hpp>

namespace primejump {

/// Throws SettingError unless each move can be called, and together they take at most this share.
void check_moves(std::span<const Move> moves, double most_share);

/// What the move proposes, if it is another model and has a way back. Throws InputError for a
/// proposal that makes no sense.
[[nodiscard]] std::optional<Proposal> draw_proposal(const Move& move, const Model& model,
                                                    Random& random);

/// Makes the steps of users' moves for one chain, which keeps them out of the Kernel's loop.
class Mover {
 public:
  /// The moves must outlive this. The target can have no latent values.
  Mover(const Target& target, std::span<const Move> moves);

  [[nodiscard]] bool empty() const { return moves_.empty(); }
  void set_target(const Target& target);

  /// Gives one step to a move, by their shares. False if that leaves it to the built-in moves.
  bool step(Replica& replica, double coldness, Random& random, bool is_counted);

  [[nodiscard]] const std::vector<MoveCounts>& counts() const { return counts_; }
  void restart_counts();
  /// The work so far, in the units of Score::cost.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  bool try_move(const Move& move, Replica& replica, double coldness, Random& random);

  Target target_;
  std::span<const Move> moves_;
  std::vector<MoveCounts> counts_;
  // Where a proposal would land.
  std::unique_ptr<Walker> landing_;
  double cost_ = 0;
};

}  // namespace primejump
