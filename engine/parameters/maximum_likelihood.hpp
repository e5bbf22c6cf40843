#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include <primejump/parameters/fit.hpp>

#include "parameters/draws.hpp"

namespace primejump {

/// Cells of the joint table: for each variable, its level in each.
using CellColumns = std::vector<std::vector<Table::Level>>;

[[nodiscard]] CellColumns occupied_cells(const Table& table);

/// The log probability of each of some cells.
void read_cells(std::span<const VariableSet> generators, std::span<const int> levels,
                const LogFactors& factors, const CellColumns& cells,
                std::vector<double>& log_probabilities);

/// A cell's part of the deviance. It is never negative, and the parts add up to the deviance where
/// the totals agree.
[[nodiscard]] double cell_deviance(double observed, double log_expected);

/// By chi-square. Nothing without degrees of freedom.
[[nodiscard]] std::optional<double> deviance_p_value(double deviance, double df);

struct MaximumLikelihood {
  /// As one draw, or none if it was stopped. Where the estimate does not exist, a point close to
  /// its limit.
  ParameterDraws estimate;
  GoodnessOfFit fit{};
};

[[nodiscard]] MaximumLikelihood maximise_likelihood(const Model& model, const Table& table,
                                                    const std::stop_token& stop);

}  // namespace primejump
