#include "loglinear/saturated.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "loglinear/design.hpp"
#include "numerics/stirling.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {

const Saturated& SaturatedCache::of(const VariableSet& variables) {
  if (const auto found = known_.find(variables); found != known_.end()) {
    return found->second;
  }
  Saturated result{.shape = margins_->shape(variables), .cells = margins_->of(variables)};
  result.smallest_cell = HUGE_VAL;
  result.parameters.reserve(result.cells.size());
  for (const double cell : result.cells) {
    result.parameters.push_back(cell > 0 ? std::log(cell) : 0);
    if (cell > 0) {
      result.stirling_error += stirling_error(cell);
      result.smallest_cell = std::min(result.smallest_cell, cell);
    }
  }
  cells_to_parameters(result.parameters, result.shape);
  result.statistics = result.cells;
  cells_to_moments(result.statistics, result.shape);
  result.keys.reserve(result.cells.size());
  result.keys.push_back(0);
  for (const int variable : variables) {
    const std::size_t added = result.keys.size() * (margins_->levels[variable] - 1);
    for (std::size_t cell = 0; cell < added; ++cell) {
      result.keys.push_back(result.keys[cell] + AtLevel{.variable = variable, .level = 1}.key());
    }
  }
  constexpr std::size_t overhead = 320;
  bytes_ += overhead + (4 * sizeof(double) * result.cells.size());
  return known_.emplace(variables, std::move(result)).first->second;
}

void SaturatedCache::trim() {
  if (bytes_ > most_bytes_) {
    known_.clear();
    bytes_ = 0;
  }
}

}  // namespace primejump
