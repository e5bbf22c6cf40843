#pragma once

#include <string_view>

#include <primejump/parameters/parameter_table.hpp>
#include <primejump/service/value.hpp>

namespace primejump::service {

/// One of the engine's CSV files of numbers.
[[nodiscard]] Records read_numbers(std::string_view csv);

/// The columns of parameter_draws.csv, in full precision.
[[nodiscard]] Records parameter_draws(const ParameterTable& table, bool is_averaged);

/// Rows, counted from 0, that stand for the draws with equal weights, for packages that have none.
/// Each chain keeps its length and order.
[[nodiscard]] Codes resample(Records& draws);

}  // namespace primejump::service
