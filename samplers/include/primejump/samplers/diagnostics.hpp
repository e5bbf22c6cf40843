#pragma once

#include <optional>
#include <span>
#include <vector>

namespace primejump {

/// One quantity's draws: a series per chain. Unequal lengths throw std::invalid_argument.
using Series = std::span<const std::vector<double>>;

/// The diagnostics of Vehtari et al. (2021), as in R's `posterior`. Each is undefined when the
/// draws never vary or are too few. Draws must be finite. Indicators take a much quicker path.
struct Convergence {
  /// Rank-normalised split R-hat: the larger of the bulk and the folded one. Infinite when every
  /// half chain is constant but they differ.
  std::optional<double> rhat;
  /// Bulk effective sample size.
  std::optional<double> ess;
};

[[nodiscard]] Convergence diagnose(Series chains);

/// The Monte Carlo standard error of the mean of all draws; 0 when they never vary. Chains of
/// fewer than six draws count as one effective draw each.
[[nodiscard]] double standard_error_of_mean(Series chains);

}  // namespace primejump
