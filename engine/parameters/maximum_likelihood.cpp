#include "parameters/maximum_likelihood.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <limits>

#include <boost/math/special_functions/gamma.hpp>

#include "loglinear/identification.hpp"
#include "parameters/mode.hpp"
#include "parameters/posterior_table.hpp"
#include "parameters/saturated_piece.hpp"
#include "parameters/zeros.hpp"
#include "prior/cells.hpp"

namespace primejump {
namespace {

// Added to the whole table, to keep logarithms finite.
constexpr double trace = 1e-13;
// The least share of the total that Newton's method can tell from 0.
constexpr double least_share = 1e-9;

Margins counted_margins(const Table& table) {
  Margins margins{.levels = levels_of(table),
                  .of = [&table](const VariableSet& variables) { return table.margin(variables); }};
  if (!table.holes().impossible.empty()) {
    margins.support = std::make_shared<const Support>(margins.levels, table.holes().impossible);
  }
  return remembered_margins(std::move(margins));
}

// Existence depends only on which cells are empty, so each occupied one counts as 1. Then the
// parameters settle as less and less is added to the table, unless they are on their way to
// infinity.
bool has_finite_estimate(const Design& design, const Margins& support,
                         const std::stop_token& stop) {
  if (design.cell_count() < 1e6 && !has_empty_possible_cell(support, design.variables())) {
    return true;
  }
  const TableFit first = fit_table(design, smoothed_margins(support, 1e-3), stop);
  const TableFit second = fit_table(design, smoothed_margins(support, 1e-5), stop);
  return second.converged &&
         std::equal(first.parameters.begin() + 1, first.parameters.end(),
                    second.parameters.begin() + 1,
                    [](double left, double right) { return std::abs(left - right) < 0.1; });
}

GoodnessOfFit measure_fit(const ParameterDraws& estimate, const Table& table,
                          const Margins& counts) {
  std::vector<double> log_probabilities;
  Factoring factoring = estimate.factoring(0);
  read_cells(estimate.families.front().generators, *estimate.levels,
             factoring(estimate.draws.front().values), occupied_cells(table), log_probabilities);
  GoodnessOfFit fit{.parameter_count =
                        Identification(estimate.design, counts.support.get()).count() - 1};
  const double cells = possible_count(counts, VariableSet::first(table.variable_count()));
  fit.df = cells - 1 - fit.parameter_count;
  if (fit.df == 0) {
    return fit;
  }
  const double log_total = std::log(table.total());
  double in_empty_cells = table.total();
  for (std::size_t cell = 0; cell < log_probabilities.size(); ++cell) {
    const double observed = table.counts()[cell];
    const double expected = table.total() * std::exp(log_probabilities[cell]);
    fit.deviance += cell_deviance(observed, log_total + log_probabilities[cell]);
    fit.pearson += (observed - expected) * (observed - expected) / expected;
    in_empty_cells -= expected;
  }
  if (cells > static_cast<double>(log_probabilities.size()) && in_empty_cells > 0) {
    fit.deviance += 2 * in_empty_cells;
    fit.pearson += in_empty_cells;
  }
  fit.p_value = deviance_p_value(fit.deviance, fit.df);
  return fit;
}

}  // namespace

std::optional<double> deviance_p_value(double deviance, double df) {
  if (df <= 0) {
    return std::nullopt;
  }
  // Boost's series would not converge this far into the lower tail.
  const bool is_far_below = df > 1e4 && deviance < df / 2;
  return is_far_below ? 1 : boost::math::gamma_q(df / 2, deviance / 2);
}

CellColumns occupied_cells(const Table& table) {
  CellColumns columns(table.variable_count());
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    columns[variable].assign(table.column(variable).begin(), table.column(variable).end());
  }
  return columns;
}

void read_cells(std::span<const VariableSet> generators, std::span<const int> levels,
                const LogFactors& factors, const CellColumns& cells,
                std::vector<double>& log_probabilities) {
  const std::size_t count = cells.front().size();
  log_probabilities.assign(count, 0);
  std::vector<int> places(count);
  for (std::size_t factor = 0; factor < generators.size(); ++factor) {
    std::ranges::fill(places, 0);
    int stride = 1;
    for (const int variable : generators[factor]) {
      std::ranges::transform(places, cells[variable], places.begin(),
                             [=](int place, int level) { return place + (stride * level); });
      stride *= levels[variable];
    }
    for (std::size_t cell = 0; cell < count; ++cell) {
      log_probabilities[cell] += factors[factor][places[cell]];
    }
  }
}

double cell_deviance(double observed, double log_expected) {
  if (observed == 0) {
    return 2 * std::exp(log_expected);
  }
  const double log_ratio = log_expected - std::log(observed);
  return std::max(2 * observed * (std::expm1(log_ratio) - log_ratio), 0.0);
}

MaximumLikelihood maximise_likelihood(const Model& model, const Table& table,
                                      const std::stop_token& stop) {
  const Margins counts = counted_margins(table);
  const Margins positive = smoothed_margins(counts, trace);
  const Table ones(table.variables(), occupied_cells(table),
                   std::vector<double>(table.counts().size(), 1), {},
                   {.impossible = table.holes().impossible});
  const Margins support = counted_margins(ones);
  std::atomic<bool> exists = true;
  const auto maximise = [&](const PieceOrder& order) {
    const std::vector<VariableSet> generators = order.piece.generators();
    bool is_finite = std::ranges::all_of(generators, [&](const VariableSet& generator) {
      return !has_empty_possible_cell(counts, generator);
    });
    Design design;
    if (!order.piece.component.is_saturated()) {
      design.assign(generators, counts.levels);
      is_finite = is_finite && has_finite_estimate(design, support, stop);
    }
    if (!is_finite) {
      exists = false;
    }
    if (order.piece.component.is_saturated()) {
      return piece_of_table(order.piece, positive, positive.of(generators.front()));
    }
    TableFit fit = fit_table(
        design, smoothed_margins(counts, is_finite ? 0 : least_share * table.total()), stop);
    if (!is_finite) {
      fit_proportionally(design, positive, fit.parameters, stop);
    }
    PieceConverter converter(order.piece, design, counts);
    converter.add(fit.parameters);
    return std::move(converter).finish();
  };
  DrawPlan plan;
  if (!plan.add({.model = &model, .margins = &positive}, std::numeric_limits<double>::max())) {
    refuse_wide_model();
  }
  MaximumLikelihood result{.estimate = plan.run(maximise, stop)};
  if (!result.estimate.draws.empty()) {
    result.fit = measure_fit(result.estimate, table, counts);
    result.fit.mle_exists = exists;
  }
  return result;
}

}  // namespace primejump
