#pragma once

#include <map>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// What an earlier search suggests that chains propose: to merge each of some sets into a
/// generator, or to split it. It is fixed, so it changes how chains mix and never their target.
struct Guide {
  /// Of three or more variables each.
  std::vector<VariableSet> sets{};
  /// The probability that a split keeps a term, strictly between 0 and 1.
  std::map<VariableSet, double> support{};

  [[nodiscard]] double support_of(const VariableSet& term) const {
    const auto found = support.find(term);
    return found == support.end() ? 0.5 : found->second;
  }
};

}  // namespace primejump
