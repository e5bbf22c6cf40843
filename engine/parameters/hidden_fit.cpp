#include "parameters/hidden_fit.hpp"

#include <algorithm>
#include <limits>

#include "parameters/fitted_cells.hpp"
#include "parameters/hidden_draws.hpp"
#include "parameters/maximum_likelihood.hpp"
#include "parameters/observed_fit.hpp"
#include "parameters/summaries.hpp"
#include "parameters/zeros.hpp"

namespace primejump {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// With gaps no cell has an observed count, so only its probability is given.
std::optional<FittedMargin> probabilities_of(const VariableSet& variables, const Table& table,
                                             const ParameterDraws& draws, const DrawPass& pass) {
  const std::optional<DrawReader> reader = margin_reader(draws, variables);
  if (!reader) {
    return std::nullopt;
  }
  FittedMargin margin{.variables = variables};
  for (std::vector<int>& levels : levels_of_cells(table, variables)) {
    margin.cells.push_back({.levels = std::move(levels),
                            .observed = undefined,
                            .expected = undefined,
                            .pearson_residual = undefined,
                            .deviance_residual = undefined});
  }
  summarise_cells(margin.cells, draws, *reader, pass);
  return margin;
}

void add_margins(ModelFit& fit, const Table& table, std::span<const VariableSet> requested,
                 const std::function<std::optional<FittedMargin>(const VariableSet&)>& margin_of) {
  for (const VariableSet& variables : requested) {
    std::optional<FittedMargin> margin = margin_of(variables);
    if (!margin) {
      refuse_wide_model();
    }
    margin->is_requested = true;
    fit.margins.push_back(std::move(*margin));
  }
  // Each takes a sum over the model for every draw.
  constexpr std::size_t most_generators = 16;
  const std::vector<VariableSet>& generators = fit.model.generators();
  for (const VariableSet& generator :
       std::span(generators).first(generators.size() <= most_generators ? generators.size() : 0)) {
    if (table.cell_count(generator) > CellFitter::most_listed ||
        std::ranges::count(requested, generator) > 0) {
      continue;
    }
    if (std::optional<FittedMargin> margin = margin_of(generator)) {
      margin->check.reset();
      fit.margins.push_back(std::move(*margin));
    }
  }
}

void measure_with_gaps(ModelFit& fit, const Table& table, const ParameterDraws& seen,
                       const std::stop_token& stop) {
  fit.notes.emplace_back(
      "With missing values no cell has an observed count, and replicated data would need a model "
      "of "
      "why values are missing, so there are no residuals and no predictive check.");
  if (const std::optional<GoodnessOfFit> measured = fit_what_was_seen(fit.model, table, stop)) {
    fit.fit = *measured;
    return;
  }
  fit.notes.emplace_back(
      "There is no deviance either: it needs the saturated model, and this table is too large or "
      "sparse for EM to fit that. Select fewer variables.");
  const auto count = static_cast<int>(seen.families.front().numbers.size() - 1 -
                                      std::ranges::count(seen.families.front().is_dropped, true));
  const VariableSet all = VariableSet::first(table.variable_count());
  const double cells = seen.support ? seen.support->cell_count(all) : table.cell_count(all);
  fit.fit = {.deviance = undefined,
             .pearson = undefined,
             .df = cells - 1 - count,
             .parameter_count = count};
}

}  // namespace

void fit_hidden_cases(ModelFit& fit, const Analysis& analysis, const Result& search,
                      std::span<const VariableSet> requested, const std::stop_token& stop) {
  const Config& config = analysis.config();
  const Holes& holes = analysis.table().holes();
  const auto draw = [&](const Baselines& baselines) {
    const int wanted = config.parameters.draws.value_or(0);
    ParameterDraws draws =
        draw_hidden_parameters(analysis, search, hidden_draws_of(analysis, search), baselines,
                               {.draws = wanted > 0 ? std::optional(wanted) : std::nullopt,
                                .budget = 5e6,
                                .seed = config.search.seed,
                                .stop = stop});
    keep_identified(draws);
    return draws;
  };
  const Baselines baselines(analysis.table(), config.parameters.baseline);
  ParameterDraws draws = draw(baselines);
  if (stop.stop_requested()) {
    return;
  }
  fit.parameters =
      summarise_parameters(draws, baselines.variables(), {.most_drawn_values = 1U << 23U});
  fit.hides_cases = true;
  fit.population = search.population;
  fit.warnings = search.warnings;
  if (!search.converged) {
    fit.warnings.push_back(search.verdict);
  }

  const Table unmoved = seen_table(analysis.table());
  const Baselines seen_baselines(unmoved, config.parameters.baseline);
  const Table table = seen_baselines.apply(unmoved);
  if (holes.unobserved) {
    draws = draw(seen_baselines);
    fit.notes.emplace_back(
        "The fit, the cells and the margins are those of the cases that were seen. The parameters "
        "are those of the whole population.");
  }
  if (holes.has_gaps()) {
    measure_with_gaps(fit, analysis.table(), draws, stop);
    const auto margin_of = [&](const VariableSet& variables) {
      return probabilities_of(variables, table, draws,
                              {.seed = config.search.seed, .most_work = 2e5, .stop = stop});
    };
    const VariableSet all = VariableSet::first(table.variable_count());
    const FittedMargin unlisted{.variables = all, .unlisted_cells = table.cell_count(all)};
    fit.table = table.cell_count(all) <= CellFitter::most_listed ? margin_of(all).value_or(unlisted)
                                                                 : unlisted;
    add_margins(fit, table, requested, margin_of);
    return;
  }
  const MaximumLikelihood maximum = maximise_likelihood(fit.model, table, stop);
  if (stop.stop_requested()) {
    return;
  }
  fit.fit = maximum.fit;
  CellFitter fitter(table, draws, maximum.estimate, config.search.seed, stop);
  fit.table = fitter.joint_table();
  add_margins(fit, table, requested, [&](const VariableSet& variables) {
    return fitter.margin(variables, std::numeric_limits<double>::infinity());
  });
}

}  // namespace primejump
