#include "report/best_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <vector>

#include <tbb/task_arena.h>

#include "parameters/fitted_cells.hpp"
#include "parameters/maximum_likelihood.hpp"

namespace primejump {
namespace {

// Over the generators of unsaturated components. It bounds the parameters, whose cube a fit costs.
constexpr double most_fitted_cells = 800;
constexpr std::size_t most_residuals = 512;

bool is_quick_to_fit(const Decomposition& parts, const Table& table) {
  if (table.holes().hides_cases() ||
      table.cell_count(VariableSet::first(table.variable_count())) > CellFitter::most_listed) {
    return false;
  }
  double fitted_cells = 0;
  for (const Component& component : parts.components) {
    for (const VariableSet& generator : component.generators) {
      fitted_cells += table.cell_count(generator);
    }
  }
  return fitted_cells <= most_fitted_cells;
}

Json fit_json(const Model& model, const Table& table) {
  const auto [estimate, fit] = maximise_likelihood(model, table, {});
  FittedMargin joint = CellFitter(table, estimate, estimate, 0, {}).expected_table();
  std::vector<FittedCell>& cells = joint.cells;
  // Impossible cells, and those that the estimate's limit empties, have no residual.
  std::erase_if(cells, [](const FittedCell& cell) { return cell.expected == 0; });
  Json record{{"deviance", fit.deviance},        {"df", fit.df},
              {"p_value", or_null(fit.p_value)}, {"parameter_count", fit.parameter_count},
              {"mle_exists", fit.mle_exists},    {"is_sparse", is_sparse(fit, cells)},
              {"cell_count", cells.size()}};
  std::ranges::sort(cells, [](const FittedCell& left, const FittedCell& right) {
    return std::forward_as_tuple(std::abs(right.deviance_residual), left.levels) <
           std::forward_as_tuple(std::abs(left.deviance_residual), right.levels);
  });
  cells.resize(std::min(cells.size(), most_residuals));
  for (const FittedCell& cell : cells) {
    record["cells"].push_back({{"levels", cell.levels},
                               {"observed", count_json(cell.observed)},
                               {"expected", cell.expected},
                               {"deviance_residual", cell.deviance_residual}});
  }
  return record;
}

}  // namespace

Json best_fit_json(const Model& model, const Decomposition& parts, const Table& table) {
  if (!is_quick_to_fit(parts, table)) {
    return {};
  }
  // One thread is enough, and is within any limit that the user set.
  return tbb::task_arena(1).execute([&] { return fit_json(model, table); });
}

}  // namespace primejump
