#pragma once

#include <stop_token>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// A merge of more variables than this has too many terms to be worth trying.
inline constexpr int most_merged_variables = 6;

struct ClimbOptions {
  /// Sets to try merging, besides those that the model itself suggests.
  std::vector<VariableSet> hints{};
  /// In the units of Score::cost.
  double budget = 0;
  std::stop_token stop{};
};

struct Ascent {
  ScoredModel top;
  /// Whether no move improves on it. Otherwise the budget or a stop request ended the climb.
  bool is_summit = false;
  double cost = 0;
};

/// Greedy search by single edits, merges (a set with all its subsets) and deletions of several
/// terms, the most promising first. `start` must be in the space and small enough to score.
[[nodiscard]] Ascent climb(const Target& target, const Model& start, const ClimbOptions& options);

}  // namespace primejump
