#pragma once

#include <optional>
#include <string>
#include <vector>

namespace primejump {

/// The `conditional` section of a config.
struct ConditionalOptions {
  /// The conditioning sets, by name. Empty chooses them.
  std::vector<std::vector<std::string>> sets{};
  /// Sets are chosen until every interaction of up to this many variables is visible to one.
  int order = 3;
  /// The most variables in a chosen set. Unset: up to three, if there are enough for disjoint sets.
  std::optional<int> size{};
  /// A stratum with fewer cases is skipped. Unset: five for each cell of a typical margin of
  /// `order` variables, but at most a tenth of the cases and at least 20.
  std::optional<double> min_cases{};
};

}  // namespace primejump
