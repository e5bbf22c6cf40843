#include <primejump/geometry/geometry.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/samplers/log_math.hpp>

#include "geometry/checks.hpp"
#include "loglinear/grid.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

int sign_of(const VariableSet& term) { return term.size() % 2 == 1 ? 1 : -1; }

void check_levels(const Model& model, const std::vector<int>& levels) {
  if (levels.empty() || std::ssize(levels) != model.variable_count() ||
      std::ranges::min(levels) < 2) {
    throw InputError(
        fmt::format("the model has {} variables. Give the number of levels of each, "
                    "which is at least 2.",
                    model.variable_count()));
  }
  double cells = 1;
  for (const int count : levels) {
    cells *= count;
  }
  if (cells > Geometry::max_cells) {
    throw InputError(
        fmt::format("the table has {:g} cells, and at most {} can be listed. Take the "
                    "model's prime components one at a time.",
                    cells, Geometry::max_cells));
  }
}

std::vector<double> exponentials(std::vector<double> values) {
  std::ranges::transform(values, values.begin(), [](double value) { return std::exp(value); });
  return values;
}

}  // namespace

void check_positive_table(std::span<const double> cells, int cell_count) {
  const auto is_positive = [](double cell) { return cell > 0 && std::isfinite(cell); };
  if (std::ssize(cells) != cell_count || !std::ranges::all_of(cells, is_positive)) {
    throw InputError(
        fmt::format("the table must have {} cells, all positive and finite.", cell_count));
  }
}

int chi(const Model& model, const VariableSet& variables) {
  std::vector<VariableSet> inside = model.generators();
  for (VariableSet& generator : inside) {
    generator &= variables;
  }
  int sum = 0;
  for (const VariableSet& term : terms_of(maximal_sets(std::move(inside)))) {
    sum += sign_of(term);
  }
  return sum;
}

Geometry::Geometry(Model model, std::vector<int> levels)
    : model_(std::move(model)), levels_(std::move(levels)) {
  check_levels(model_, levels_);
  const Grid grid(VariableSet::first(model_.variable_count()), levels_);
  chi_.resize(grid.cell_count());
  for (const VariableSet& term : terms_of(model_.generators())) {
    int count = 1;
    for (const int variable : term) {
      count *= levels_[variable] - 1;
    }
    for (int index = 0; index < count; ++index) {
      Parameter& parameter = parameters_.emplace_back(Parameter{.term = term, .levels = {}});
      for (int rest = index; const int variable : term) {
        parameter.levels.push_back(1 + (rest % (levels_[variable] - 1)));
        parameter.cell += parameter.levels.back() * grid.stride(variable);
        rest /= levels_[variable] - 1;
      }
      chi_[parameter.cell] = sign_of(term);
    }
  }
  // Each cell has one parameter of every term inside its variables that are off the baseline.
  parameters_to_cells(chi_, levels_);
}

std::vector<double> Geometry::at_parameters(const std::vector<double>& table) const {
  std::vector<double> values(parameters_.size());
  std::ranges::transform(parameters_, values.begin(),
                         [&](const Parameter& parameter) { return table[parameter.cell]; });
  return values;
}

std::vector<double> Geometry::log_cell_probabilities(std::span<const double> theta) const {
  if (theta.size() != parameters_.size() ||
      !std::ranges::all_of(theta, [](double value) { return std::isfinite(value); })) {
    throw InputError(fmt::format("the model has {} parameters. Give a finite value for each.",
                                 parameters_.size()));
  }
  std::vector<double> cells(chi_.size());
  for (std::size_t index = 0; index < theta.size(); ++index) {
    cells[parameters_[index].cell] = theta[index];
  }
  parameters_to_cells(cells, levels_);
  const double log_total = log_sum_exp(cells);
  for (double& cell : cells) {
    cell -= log_total;
  }
  return cells;
}

std::vector<double> Geometry::cell_probabilities(std::span<const double> theta) const {
  return exponentials(log_cell_probabilities(theta));
}

std::vector<double> Geometry::parameters_of(std::span<const double> cells) const {
  check_positive_table(cells, cell_count());
  std::vector<double> table(cells.begin(), cells.end());
  take_logarithms(table);
  cells_to_parameters(table, levels_);
  return at_parameters(table);
}

std::vector<double> Geometry::free_probabilities(std::span<const double> theta) const {
  return exponentials(at_parameters(log_cell_probabilities(theta)));
}

std::vector<double> Geometry::marginal_probabilities(std::span<const double> theta) const {
  std::vector<double> table = cell_probabilities(theta);
  cells_to_moments(table, levels_);
  return at_parameters(table);
}

Jacobian Geometry::jacobian(std::span<const double> theta) const {
  const std::vector<double> logs = log_cell_probabilities(theta);
  // p0 K is the sum of (1 - chi) p. Written so, it keeps its digits when p0 is tiny.
  double scale = log_zero;
  for (std::size_t cell = 0; cell < logs.size(); ++cell) {
    scale = chi_[cell] == 1 ? scale : std::max(scale, logs[cell]);
  }
  double sum = 0;
  for (std::size_t cell = 0; cell < logs.size(); ++cell) {
    sum += chi_[cell] == 1 ? 0 : (1 - chi_[cell]) * std::exp(logs[cell] - scale);
  }
  double log_determinant = std::log(std::abs(sum)) + scale;
  const double k = std::copysign(std::exp(log_determinant - logs.front()), sum);
  for (const Parameter& parameter : parameters_) {
    log_determinant += logs[parameter.cell];
  }
  return {.k = k, .log_absolute_determinant = log_determinant};
}

}  // namespace primejump
