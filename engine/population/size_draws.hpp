#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <primejump/population/hidden_cases.hpp>
#include <primejump/population/population_options.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// The size of one part of a population in each posterior draw.
struct SizeSeries {
  /// Empty for the whole population.
  CellPattern group{};
  /// The cases that are known to belong to it.
  double observed = 0;
  std::vector<double> log_sizes{};
  /// The log of the mean number of its other cases, given the draw's cell probabilities.
  std::vector<double> log_expected{};
};

[[nodiscard]] VariableSet lists_of(const Table& table);

/// The whole population and then its groups, from draws of the joint sampler.
[[nodiscard]] std::vector<SizeSeries> draw_sizes(const Table& table, const SizePrior& prior,
                                                 std::span<const HiddenDraw> draws,
                                                 std::uint64_t seed);

}  // namespace primejump
