#pragma once

#include <span>

#include "prior/block_design.hpp"

namespace primejump {

/// Whether some table of total 1, positive in every possible cell, has these sums over the
/// features: Lemma 3.1 of Liu and Massam, as a linear programme. Sums within 1e-9 of the boundary
/// count as on it, so that rounding cannot make an improper prior proper.
[[nodiscard]] bool is_proper(const BlockDesign& design, std::span<const double> shares);

}  // namespace primejump
