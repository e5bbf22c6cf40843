#pragma once

#include <span>
#include <vector>

#include <primejump/evidence/prior_table.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// The dense table of a few variables, and some cells of its margins: its features. The tables
/// whose logarithm is a sum over the features are those of most entropy for the features' sums.
class BlockDesign {
 public:
  /// Of the cells times the features.
  static constexpr double most_entries = 1 << 24;

  /// Keeps those of the patterns and of the data's structural zeros that lie within the variables.
  BlockDesign(VariableSet variables, std::span<const CellPattern> patterns, const Table& data);

  [[nodiscard]] const VariableSet& variables() const { return variables_; }
  [[nodiscard]] int cell_count() const { return static_cast<int>(is_possible_.size()); }
  [[nodiscard]] bool is_possible(int cell) const { return is_possible_[cell]; }
  [[nodiscard]] int feature_count() const { return static_cast<int>(members_.size()); }
  /// The possible cells that a feature covers.
  [[nodiscard]] const std::vector<int>& members(int feature) const { return members_[feature]; }
  /// Its index among the patterns that were given.
  [[nodiscard]] int origin(int feature) const { return origins_[feature]; }
  /// The features' share of values that are given by pattern.
  [[nodiscard]] std::vector<double> select(std::span<const double> by_pattern) const;

  /// The cell probabilities under one coefficient for each feature.
  [[nodiscard]] std::vector<double> probabilities(std::span<const double> coefficients) const;
  /// By feature.
  [[nodiscard]] std::vector<double> sums(std::span<const double> cells) const;
  /// Of the features' indicators, as a square matrix.
  [[nodiscard]] std::vector<double> covariance(std::span<const double> probabilities) const;
  /// With a filler in the impossible cells.
  [[nodiscard]] PriorTable::Block block(std::vector<double> weights) const;

 private:
  VariableSet variables_;
  std::vector<bool> is_possible_;
  std::vector<std::vector<int>> members_;
  std::vector<int> origins_;
};

/// A design for each group of patterns that shared variables or structural zeros tie together.
/// Throws SettingError, with this key, if one is too large.
[[nodiscard]] std::vector<BlockDesign> group_patterns(const char* key,
                                                      std::span<const CellPattern> patterns,
                                                      const Table& data);

}  // namespace primejump
