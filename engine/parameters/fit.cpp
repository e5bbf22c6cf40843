#include <primejump/parameters/fit.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/average.hpp>

#include "loglinear/support.hpp"
#include "parameters/baselines.hpp"
#include "parameters/fitted_cells.hpp"
#include "parameters/hidden_draws.hpp"
#include "parameters/hidden_fit.hpp"
#include "parameters/maximum_likelihood.hpp"
#include "parameters/posterior_table.hpp"
#include "parameters/summaries.hpp"
#include "prior/cells.hpp"
#include "supervisor.hpp"
#include "text.hpp"

namespace primejump {
namespace {

std::vector<VariableSet> find_margins(const NamedTerms& wanted, const Table& table) {
  const std::vector<std::string> names = table.variable_names();
  std::vector<VariableSet> margins;
  for (const std::vector<std::string>& variables : wanted) {
    margins.push_back(find_variables(variables, names));
    if (variables.empty() || table.cell_count(margins.back()) > CellFitter::most_listed) {
      throw InputError(fmt::format("the margin {} must have 2 to {} cells. Choose other variables.",
                                   format_term(margins.back(), names),
                                   with_commas(CellFitter::most_listed)));
    }
  }
  return margins;
}

/// A few runs of neighbouring columns, spread over the table, whose margins the model leaves free.
std::vector<VariableSet> blocks_to_check(const Model& model, const Table& table) {
  constexpr double block_cells = 64;
  constexpr std::size_t most_blocks = 8;
  std::vector<VariableSet> blocks(1);
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    if (blocks.back().size() > 1 && table.cell_count(blocks.back().with(variable)) > block_cells) {
      blocks.emplace_back();
    }
    blocks.back().insert(variable);
  }
  std::erase_if(blocks, [&](const VariableSet& block) {
    return model.contains(block) || table.cell_count(block) > CellFitter::most_listed;
  });
  std::vector<VariableSet> chosen(std::min(blocks.size(), most_blocks));
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    chosen[index] = blocks[index * blocks.size() / chosen.size()];
  }
  return chosen;
}

void add_margins(ModelFit& fit, CellFitter& fitter, const Table& table, const Margins& posterior,
                 const std::vector<VariableSet>& requested) {
  for (const VariableSet& variables : requested) {
    std::optional<FittedMargin> margin =
        fitter.margin(variables, std::numeric_limits<double>::infinity());
    if (!margin) {
      refuse_wide_model();
    }
    margin->is_requested = true;
    fit.margins.push_back(std::move(*margin));
  }
  if (!fit.table.check) {
    for (const VariableSet& block : blocks_to_check(fit.model, table)) {
      constexpr double most_cost = 5000;
      if (std::optional<FittedMargin> margin = fitter.margin(block, most_cost)) {
        fit.margins.push_back(std::move(*margin));
      }
    }
  }
  double room = 2 * CellFitter::most_listed;
  for (const VariableSet& generator : fit.model.generators()) {
    const double cells = table.cell_count(generator);
    if (cells <= room && std::ranges::count(requested, generator) == 0) {
      room -= cells;
      fit.margins.push_back(fitter.generator(
          generator, posterior, 1e6 / static_cast<double>(fit.model.generators().size())));
    }
  }
}

void drop_impossible_cells(FittedMargin& margin, const Support& support) {
  // A list of the fullest cells has none.
  if (support.cell_count(margin.variables) < static_cast<double>(margin.cells.size())) {
    const std::vector<int> impossible = support.impossible_cells(margin.variables);
    std::erase_if(margin.cells, [&, first = margin.cells.data()](const FittedCell& cell) {
      return std::ranges::binary_search(impossible, &cell - first);
    });
  }
}

void drop_impossible_cells(ModelFit& fit, const Support& support) {
  drop_impossible_cells(fit.table, support);
  for (FittedMargin& margin : fit.margins) {
    drop_impossible_cells(margin, support);
  }
}

void note_unidentified(ModelFit& fit, std::span<const int> levels) {
  Design design;
  design.assign(fit.model.generators(), levels);
  if (const int count = design.parameter_count() - 1 - fit.fit.parameter_count; count > 0) {
    fit.warnings.push_back(fmt::format(
        "The structural zeros leave {} unidentified, and fixed at 0. Others can then be contrasts "
        "with other cells than the baselines; the odds ratios keep their meaning.",
        counted(count, "parameter")));
  }
}

void add_warnings(ModelFit& fit) {
  if (!fit.fit.mle_exists) {
    fit.warnings.emplace_back(
        "The maximum-likelihood estimate does not exist, because of empty cells. The deviance is "
        "its limit, and the nominal degrees of freedom are too many. Only the prior keeps some "
        "parameters finite, so they depend on prior.alpha.");
  }
  const auto draws = static_cast<double>(fit.parameters.draws.size());
  const double ess = std::ranges::min(fit.parameters.parameters, {}, &Contrast::ess).ess;
  if (ess < std::min(100.0, draws / 10)) {
    fit.warnings.push_back(
        fmt::format("{} mixed slowly: a parameter has only {:.0f} effective draws, so its interval "
                    "is rough. Raise {}.",
                    fit.hides_cases ? "The sampler" : "Bayesian IPF", ess,
                    fit.hides_cases ? "search.steps" : "parameters.draws"));
  }
}

void fit_incomplete(ModelFit& fit, const Analysis& analysis, const Result& search,
                    std::span<const VariableSet> requested, const std::stop_token& stop) {
  if (!stop.stop_requested()) {
    fit_hidden_cases(fit, analysis, search, requested, stop);
  }
  if (stop.stop_requested()) {
    return;
  }
  const Table seen = seen_table(analysis.table());
  const Table moved = Baselines(seen, analysis.config().parameters.baseline).apply(seen);
  if (!seen.holes().impossible.empty()) {
    drop_impossible_cells(fit, Support(levels_of(moved), moved.holes().impossible));
  }
  if (!analysis.table().holes().impossible.empty()) {
    note_unidentified(fit, levels_of(moved));
  }
  add_warnings(fit);
}

}  // namespace

std::optional<ModelFit> fit_model(const Analysis& analysis, const std::string& model,
                                  const NamedTerms& margins, const std::stop_token& stop) {
  const Config& config = analysis.config();
  ModelFit fit{.model = parse_model(model, analysis.table().variable_names())};
  const std::vector<VariableSet> requested = find_margins(margins, analysis.table());
  const Margins unmoved = posterior_margins(analysis);
  const auto work = [&] {
    const Baselines baselines(analysis.table(), config.parameters.baseline);
    const Table table = baselines.apply(analysis.table());
    const Margins posterior = baselines.apply(unmoved);
    DrawOptions options{
        .draws = config.parameters.draws.value_or(0), .seed = config.search.seed, .stop = stop};
    options.most_work *= std::max(1.0, options.draws / 4000.0);
    const ParameterDraws draws = draw_parameters(fit.model, posterior, options);
    const MaximumLikelihood maximum = maximise_likelihood(fit.model, table, stop);
    if (stop.stop_requested()) {
      return;
    }
    fit.fit = maximum.fit;
    fit.parameters =
        summarise_parameters(draws, baselines.variables(), {.most_drawn_values = 1U << 23U});
    CellFitter fitter(table, draws, maximum.estimate, config.search.seed, stop);
    fit.table = fitter.joint_table();
    add_margins(fit, fitter, table, posterior, requested);
    if (posterior.support) {
      note_unidentified(fit, posterior.levels);
      drop_impossible_cells(fit, *posterior.support);
    }
    add_warnings(fit);
  };
  config.locating_errors([&] {
    check_resources(config.search.threads, config.search.seconds);
    check(config.parameters, analysis.table());
  });
  const auto run = [&](const std::function<void()>& task) {
    config.locating_errors(
        [&] { Supervisor(config.search.threads, std::nullopt, 1, {}).run(task); });
  };
  if (analysis.table().holes().hides_cases()) {
    const Result search = search_one_model(analysis, fit.model, stop);
    run([&] { fit_incomplete(fit, analysis, search, requested, stop); });
  } else {
    run(work);
  }
  return stop.stop_requested() ? std::nullopt : std::optional(std::move(fit));
}

}  // namespace primejump
