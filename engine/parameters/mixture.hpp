#pragma once

#include <optional>
#include <stop_token>

#include <primejump/parameters/predict.hpp>

#include "parameters/draws.hpp"
#include "parameters/row_model.hpp"

namespace primejump {

[[nodiscard]] RowDistribution distribution_of(const ParameterDraws& draws,
                                              const ParameterDraws::Draw& draw);

/// Predicts from the weighted mixture of the distributions that some draws give. What it returns
/// after a stop is of no use.
[[nodiscard]] Predictions predict_from_draws(const ParameterDraws& draws, const Table& table,
                                             const NewRows& rows, const std::stop_token& stop);

}  // namespace primejump
