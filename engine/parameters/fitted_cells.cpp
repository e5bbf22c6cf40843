#include "parameters/fitted_cells.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <numeric>

#include "loglinear/support.hpp"
#include "numerics/table_kernels.hpp"
#include "parameters/maximum_likelihood.hpp"

namespace primejump {
namespace {

constexpr double most_checked_cells = 1U << 20U;
constexpr double table_work = 1e6;
constexpr double margin_work = 2e5;

DrawReader cell_reader(const ParameterDraws& draws, std::span<const FittedCell> cells) {
  auto columns = std::make_shared<CellColumns>(draws.levels->size());
  for (const FittedCell& cell : cells) {
    for (std::size_t variable = 0; variable < columns->size(); ++variable) {
      (*columns)[variable].push_back(static_cast<Table::Level>(cell.levels[variable]));
    }
  }
  const std::vector<VariableSet>& generators = draws.families.front().generators;
  return {.read =
              [&, columns, factoring = draws.factoring(0), values = std::vector<double>()](
                  const ParameterDraws::Draw& draw, Random& /*random*/) mutable {
                read_cells(generators, *draws.levels, factoring(draw.values), *columns, values);
                return std::span<const double>(values);
              },
          .cost = (0.004 * static_cast<double>(generators.size() * cells.size())) +
                  (0.02 * draws.design.parameter_count())};
}

}  // namespace

bool is_sparse(const GoodnessOfFit& fit, std::span<const FittedCell> cells) {
  const auto filled =
      std::ranges::count_if(cells, [](const FittedCell& cell) { return cell.expected >= 1; });
  return static_cast<double>(filled) < 0.8 * (fit.df + fit.parameter_count);
}

std::vector<std::vector<int>> levels_of_cells(const Table& table, const VariableSet& variables) {
  std::vector<std::vector<int>> cells(static_cast<std::size_t>(table.cell_count(variables)));
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    std::size_t rest = cell;
    for (const int variable : variables) {
      const std::size_t levels = table.variables()[variable].levels.size();
      cells[cell].push_back(static_cast<int>(rest % levels));
      rest /= levels;
    }
  }
  return cells;
}

DrawPass CellFitter::next_pass(double most_work) {
  return {.seed = seed_, .stream = passes_++, .most_work = most_work, .stop = stop_};
}

FittedMargin CellFitter::list_cells(const VariableSet& variables) const {
  FittedMargin margin{.variables = variables};
  const std::vector<double> counts = table_->margin(variables);
  for (std::vector<int>& levels : levels_of_cells(*table_, variables)) {
    margin.cells.push_back({.levels = std::move(levels), .observed = counts[margin.cells.size()]});
  }
  return margin;
}

FittedMargin CellFitter::list_fullest_cells() const {
  const auto counts = table_->counts();
  std::vector<std::size_t> rows(counts.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, [&](std::size_t row) { return std::pair(-counts[row], row); });
  const double most = std::min(most_listed, 1e5 / table_->variable_count());
  rows.resize(std::min(rows.size(), static_cast<std::size_t>(most)));
  FittedMargin margin{.variables = VariableSet::first(table_->variable_count())};
  for (const std::size_t row : rows) {
    FittedCell& cell = margin.cells.emplace_back();
    cell.observed = counts[row];
    for (const int variable : margin.variables) {
      cell.levels.push_back(table_->column(variable)[row]);
    }
  }
  const double possible = draws_->support ? draws_->support->cell_count(margin.variables)
                                          : table_->cell_count(margin.variables);
  margin.unlisted_cells = possible - static_cast<double>(rows.size());
  return margin;
}

void CellFitter::set_expected(FittedMargin& margin, const DrawReader& reader) const {
  // Below this, an empty cell's fit differs from 0 only because logarithms must be finite.
  constexpr double log_nothing = -23;
  Random unused(seed_, Purpose::predictive_check, 0);
  const auto log_probabilities = reader.read(estimate_->draws.front(), unused);
  for (std::size_t index = 0; FittedCell & cell : margin.cells) {
    const double log_expected = std::log(table_->total()) + log_probabilities[index++];
    if (cell.observed > 0 || log_expected > log_nothing) {
      cell.expected = std::exp(log_expected);
      const double excess = cell.observed - cell.expected;
      cell.pearson_residual = excess * std::exp(-log_expected / 2);
      cell.deviance_residual =
          std::copysign(std::sqrt(cell_deviance(cell.observed, log_expected)), excess);
    }
  }
}

FittedMargin CellFitter::expected_table() const {
  const VariableSet all = VariableSet::first(table_->variable_count());
  FittedMargin joint =
      table_->cell_count(all) <= most_listed ? list_cells(all) : list_fullest_cells();
  set_expected(joint, cell_reader(*estimate_, joint.cells));
  return joint;
}

FittedMargin CellFitter::joint_table() {
  const VariableSet all = VariableSet::first(table_->variable_count());
  const double cells = table_->cell_count(all);
  FittedMargin joint = expected_table();
  summarise_cells(joint.cells, *draws_, cell_reader(*draws_, joint.cells), next_pass(table_work));
  if (const auto reader =
          cells <= most_checked_cells ? margin_reader(*draws_, all) : std::nullopt) {
    joint.check = check_margin(table_->margin(all), *draws_, *reader, next_pass(table_work));
  }
  return joint;
}

std::optional<FittedMargin> CellFitter::margin(const VariableSet& variables, double most_cost) {
  const std::optional<DrawReader> reader = margin_reader(*draws_, variables);
  if (!reader || reader->cost > most_cost) {
    return std::nullopt;
  }
  FittedMargin fitted = list_cells(variables);
  set_expected(fitted, margin_reader(*estimate_, variables).value());
  summarise_cells(fitted.cells, *draws_, *reader, next_pass(margin_work));
  fitted.check = check_margin(table_->margin(variables), *draws_, *reader, next_pass(margin_work));
  return fitted;
}

FittedMargin CellFitter::generator(const VariableSet& variables, const Margins& posterior,
                                   double most_work) {
  const std::vector<double> shapes = posterior.of(variables);
  const auto draw = [&shapes, values = shapes](const ParameterDraws::Draw& /*draw*/,
                                               Random& random) mutable {
    std::ranges::transform(shapes, values.begin(), [&](double shape) {
      return shape > 0 ? random.log_gamma_variate(shape) : log_impossible;
    });
    const double log_total = log_sum_exp(values);
    std::ranges::for_each(values, [=](double& value) { value -= log_total; });
    return std::span<const double>(values);
  };
  FittedMargin fitted = list_cells(variables);
  summarise_cells(fitted.cells, *draws_,
                  {.read = draw, .cost = 0.05 * static_cast<double>(shapes.size())},
                  next_pass(most_work));
  const double total = std::reduce(shapes.begin(), shapes.end());
  for (std::size_t index = 0; FittedCell & cell : fitted.cells) {
    const double mean = shapes[index++] / total;
    cell.expected = cell.observed;
    cell.probability.mean = mean;
    cell.probability.sd = std::sqrt(mean * (1 - mean) / (total + 1));
    cell.probability.mean_se = 0;
  }
  return fitted;
}

}  // namespace primejump
