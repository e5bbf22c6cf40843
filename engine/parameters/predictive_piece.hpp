#pragma once

#include <cstdint>
#include <stop_token>

#include "parameters/draws.hpp"

namespace primejump {

/// Makes each piece's posterior mean, so that a model's one "draw" is the distribution of a new
/// case. Averaging real draws would do as well only where no cell is rare.
[[nodiscard]] PieceMaker predictive_pieces(std::uint64_t seed, std::stop_token stop);

}  // namespace primejump
