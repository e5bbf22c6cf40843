#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <primejump/prior/resolve_prior.hpp>

#include "prior/cells.hpp"
#include "prior/log_gamma_sum.hpp"

namespace primejump {

inline constexpr const char* statements_key = "prior.statements";

/// A statement, in the data's numbers and on the log scale.
struct Belief {
  /// The first has the statement's own levels.
  std::vector<Corner> corners;
  /// Infinite where there is no limit.
  double lower = 0;
  double upper = 0;
  double probability = 0;
  std::string text{};

  [[nodiscard]] bool is_two_sided() const;
  /// The distribution of its log odds ratio under these prior counts of its corners.
  [[nodiscard]] LogGammaSum distribution(std::span<const double> counts) const;
  [[nodiscard]] CheckedStatement check(std::span<const double> counts) const;
};

/// Throws SettingError for a faulty statement, and for two that no distribution can meet.
[[nodiscard]] std::vector<Belief> find_beliefs(std::span<const Statement> statements,
                                               const Table& data);

}  // namespace primejump
