#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "parameters/marginaliser.hpp"

namespace primejump {

/// A distribution over a row's variables.
struct RowDistribution {
  std::vector<VariableSet> generators;
  LogFactors factors;
};

/// Answers questions about rows under one distribution. It sums only over the unknown variables
/// that bear on the answer, and keeps its plans. For one thread at a time.
class RowModel {
 public:
  /// It refers to both.
  RowModel(const RowDistribution& distribution, std::span<const int> levels);

  /// The log probabilities of the targets' cells given the known variables, or without targets the
  /// log probability of those. Valid until the next call. Targets count as unknown. Throws
  /// InputError if the sum is too large.
  std::span<const double> answer(std::span<const Table::Level> row, const VariableSet& unknown,
                                 const VariableSet& targets);
  /// What such a call costs, in rough microseconds.
  [[nodiscard]] double cost(const VariableSet& unknown, const VariableSet& targets);

 private:
  /// The unknown variables that can be reached from these without passing a known one.
  [[nodiscard]] VariableSet region_of(const VariableSet& start, const VariableSet& unknown) const;
  void prepare(const VariableSet& unknown, const VariableSet& targets);
  [[nodiscard]] double known_factors(std::span<const Table::Level> row) const;

  const RowDistribution* distribution_;
  std::span<const int> levels_;
  std::vector<VariableSet> neighbours_;
  // By region.
  std::unordered_map<VariableSet, Marginaliser> plans_;
  double planned_cost_ = 0;
  // For the last set of unknown variables.
  std::optional<VariableSet> unknown_;
  std::vector<Marginaliser*> sums_;
  std::vector<double> answer_;
};

}  // namespace primejump
