#pragma once

#include <span>
#include <string>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// Where a prior table came from.
struct PriorUsed {
  struct Source {
    /// "table", "parameters", "hyperparameters" or "statements".
    std::string setting;
    /// The largest sets of variables that it speaks of.
    std::vector<VariableSet> terms;
    /// The name of a table's file.
    std::string file{};
  };

  double alpha = 1;
  /// Empty for the uniform table.
  std::vector<Source> sources{};

  /// One sentence.
  [[nodiscard]] std::string describe(std::span<const std::string> names) const;
};

}  // namespace primejump
