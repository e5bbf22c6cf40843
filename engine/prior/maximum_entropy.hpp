#pragma once

#include <optional>
#include <span>
#include <vector>

#include "prior/block_design.hpp"

namespace primejump {

/// The cell probabilities of most entropy that have these sums over the features, which must be
/// proper. Nothing where rounding keeps them from being found.
[[nodiscard]] std::optional<std::vector<double>> maximise_entropy(const BlockDesign& design,
                                                                  std::span<const double> shares);

}  // namespace primejump
