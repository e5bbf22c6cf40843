#pragma once

#include <span>

#include <primejump/samplers/random.hpp>

#include "loglinear/margins.hpp"
#include "parameters/pieces.hpp"

namespace primejump {

/// Independent Dirichlet draws, with their closed-form moments.
[[nodiscard]] PieceValues draw_saturated_piece(const ModelPiece& piece, const Margins& margins,
                                               int count, Random& random);

/// The piece of a table that has these positive cells on the component's variables.
[[nodiscard]] PieceValues piece_of_table(const ModelPiece& piece, const Margins& margins,
                                         std::vector<double> cells);

}  // namespace primejump
