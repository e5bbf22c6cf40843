#pragma once

#include <optional>
#include <stop_token>

#include <primejump/parameters/fit.hpp>

namespace primejump {

/// For a table with missing values: twice the log likelihood of what was seen under the saturated
/// model, less that under this one, each at its maximum. Pearson's statistic is NaN. Nothing if the
/// table is too large to hold, or EM is too slow on it.
[[nodiscard]] std::optional<GoodnessOfFit> fit_what_was_seen(const Model& model, const Table& table,
                                                             const std::stop_token& stop);

}  // namespace primejump
