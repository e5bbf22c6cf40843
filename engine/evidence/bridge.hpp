#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>

#include "evidence/residual.hpp"
#include "loglinear/design.hpp"

namespace primejump {

struct BridgeOptions {
  std::int64_t draws = 0;
  /// Whether Gibbs sweeps alone can be trusted to mix, as they can on a uniform table.
  bool mixes_well = false;
};

/// Bridge sampling between Bayesian IPF and a Student t. Nothing after a stop request.
[[nodiscard]] std::optional<Residual> bridge_residual(const Design& design, const Margins& margins,
                                                      const BridgeOptions& options, Random& random,
                                                      const std::stop_token& stop);

}  // namespace primejump
