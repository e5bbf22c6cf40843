#pragma once

#include <span>
#include <stop_token>

#include <primejump/parameters/fit.hpp>

namespace primejump {

/// Sets the parameters, statistics, cells and population of a model whose table has missing values
/// or unobserved cells, from a search of that model alone. Cells in which no case can be seen are
/// still listed.
void fit_hidden_cases(ModelFit& fit, const Analysis& analysis, const Result& search,
                      std::span<const VariableSet> requested, const std::stop_token& stop);

}  // namespace primejump
