#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include <primejump/samplers/random.hpp>

#include "loglinear/margins.hpp"
#include "parameters/pieces.hpp"

namespace primejump {

/// What a chain may do to make its draws nearly independent.
struct ChainEffort {
  /// In rough microseconds for each draw.
  double most_work = 0;
  std::stop_token stop{};
};

/// Draws of the parameters of a component that is not saturated, by Bayesian IPF, one row after
/// another. Each row starts with the intercept that makes the probabilities add up to 1. The chain
/// is thinned until the draws are nearly independent, or its work is spent. Empty if it is stopped.
[[nodiscard]] std::vector<double> draw_prime_component(const Design& design, const Margins& margins,
                                                       int count, const ChainEffort& effort,
                                                       Random& random);

/// The same for a piece.
[[nodiscard]] PieceValues draw_prime_piece(const ModelPiece& piece, const Margins& margins,
                                           int count, const ChainEffort& effort, Random& random);

/// In rough microseconds.
struct PieceCost {
  double first = 0;
  double each = 0;
  double parameters = 0;
};

/// Of drawing any piece. Infinite if it is too large.
[[nodiscard]] PieceCost drawing_cost(const ModelPiece& piece, const Margins& margins);

}  // namespace primejump
