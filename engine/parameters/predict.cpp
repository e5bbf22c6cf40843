#include <primejump/parameters/predict.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <set>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>

#include "parameters/hidden_draws.hpp"
#include "parameters/mixture.hpp"
#include "parameters/model_sample.hpp"
#include "parameters/posterior_table.hpp"
#include "parameters/predictive_piece.hpp"
#include "supervisor.hpp"
#include "table/patterns.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr double most_target_cells = 10'000;
constexpr double most_probabilities = 5e7;
constexpr double most_model_parameters = 2'000'000;

/// The rows that lie in an impossible cell, which must have no case.
std::vector<std::size_t> impossible_rows(const Table& table, const NewRows& rows) {
  const BarredCells barred({.impossible = table.holes().impossible}, table.variables());
  const VariableSet asked = rows.targets | rows.given;
  std::vector<std::size_t> found;
  for (std::size_t row = 0; row < rows.counts.size(); ++row) {
    const auto level_of = [&](int variable) {
      return asked.contains(variable) && !rows.columns[variable].empty()
                 ? rows.columns[variable][row]
                 : NewRows::blank;
    };
    if (!barred.contain(level_of)) {
      continue;
    }
    if (rows.counts[row] > 0) {
      throw InputError(fmt::format("new row {} lies in {}. Correct it, or leave it out.", row + 1,
                                   barred.describe(level_of)));
    }
    found.push_back(row);
  }
  return found;
}

Predictions predict_possible_rows(const ParameterDraws& draws, const Table& table,
                                  const NewRows& rows, const std::stop_token& stop) {
  Predictions predictions = predict_from_draws(draws, table, rows, stop);
  const std::size_t width = predictions.cells.size();
  for (const std::size_t row : impossible_rows(table, rows)) {
    std::ranges::fill(std::span(predictions.probabilities).subspan(row * width, width),
                      std::numeric_limits<double>::quiet_NaN());
    predictions.log_scores[row].reset();
  }
  return predictions;
}

void check_rows(const Table& table, const NewRows& rows) {
  const std::vector<std::string> names = table.variable_names();
  const VariableSet asked = rows.targets | rows.given;
  if (asked.empty() || asked.back() >= table.variable_count() ||
      rows.columns.size() != names.size()) {
    throw InputError(
        "the new rows must give or ask for some of the table's variables, and no others.");
  }
  if (rows.targets.intersects(rows.given)) {
    throw InputError(fmt::format("{} is both a target and given. Make it one or the other.",
                                 in_quotes(names[(rows.targets & rows.given).front()])));
  }
  for (const int variable : asked) {
    const std::vector<Table::Level>& column = rows.columns[variable];
    const std::size_t levels = table.variables()[variable].levels.size();
    if ((column.size() != rows.counts.size() &&
         (!column.empty() || rows.given.contains(variable))) ||
        std::ranges::any_of(
            column, [=](auto level) { return level >= levels && level != NewRows::blank; })) {
      throw InputError(fmt::format("{} needs one of its levels, or a blank, in every new row.",
                                   in_quotes(names[variable])));
    }
  }
  if (!table.holes().impossible.empty()) {
    std::ignore = impossible_rows(table, rows);
  }
  const double cells = table.cell_count(rows.targets);
  if (cells > most_target_cells ||
      cells * static_cast<double>(rows.counts.size()) > most_probabilities) {
    throw InputError(fmt::format(
        "the targets have {:.6g} combinations of levels, and the limits are {} for a row and {} in "
        "all. Choose fewer targets or rows.",
        cells, with_commas(most_target_cells), with_commas(most_probabilities)));
  }
}

void add_model(DrawPlan& plan, const Model& model, const Margins& posterior, double weight) {
  if (!plan.add({.model = &model, .margins = &posterior, .position = plan.size(), .weight = weight},
                most_model_parameters)) {
    throw InputError(fmt::format(
        "a model is too large to predict from: it has a generator of over a million cells, or more "
        "than {} parameters. Set search.max_order for smaller models.",
        with_commas(most_model_parameters)));
  }
}

/// Every model, or a sample of them if they are dear.
DrawPlan plan_models(std::span<const WeightedModel> models, const Margins& posterior) {
  constexpr double most_work = 2e7;
  constexpr double most_values = 1U << 23U;
  constexpr double negligible = 1e-9;
  DrawPlan trial;
  add_model(trial, models.front().model, posterior, 1);
  const double affordable =
      std::min(most_work / trial.setup_cost(), most_values / trial.value_count());
  std::vector<double> weights(models.size());
  std::ranges::transform(models, weights.begin(), &WeightedModel::weight);
  weights = thin_weights(weights, static_cast<int>(std::clamp(affordable, 12.0, 1e4)));
  const double largest = std::ranges::max(weights);
  DrawPlan plan;
  for (std::size_t index = 0; index < models.size(); ++index) {
    if (weights[index] > negligible * largest) {
      add_model(plan, models[index].model, posterior, weights[index]);
    }
  }
  return plan;
}

}  // namespace

void check(const Analysis& analysis, const NewRows& rows) {
  check_rows(analysis.table(), rows);
  std::ignore = posterior_margins(analysis);
}

std::optional<Predictions> predict(const Analysis& analysis, std::span<const WeightedModel> models,
                                   const NewRows& rows, const std::stop_token& stop) {
  check_rows(analysis.table(), rows);
  const auto is_usable = [&](const WeightedModel& one) {
    return one.weight >= 0 && one.model.variable_count() == analysis.table().variable_count();
  };
  if (!std::ranges::all_of(models, is_usable) ||
      std::ranges::all_of(models, [](const WeightedModel& one) { return one.weight == 0; })) {
    throw InputError("predictions need a model of the table's variables with a positive weight.");
  }
  if (analysis.table().holes().hides_cases()) {
    if (models.size() > 1) {
      throw InputError(
          "with missing values or unobserved cells, predictions need the search's draws of what "
          "the "
          "table lacks, which are not saved. Leave out --from to search again, or give one model.");
    }
    return predict(analysis, search_one_model(analysis, models.front().model, stop), rows, stop);
  }
  const Margins posterior = posterior_margins(analysis);
  const SearchOptions& search = analysis.config().search;
  check_resources(search.threads, search.seconds);
  std::optional<Predictions> predictions;
  Supervisor(search.threads, std::nullopt, 1, {}).run([&] {
    const ParameterDraws draws =
        plan_models(models, posterior).run(predictive_pieces(search.seed, stop), stop);
    if (!stop.stop_requested()) {
      predictions = predict_possible_rows(draws, analysis.table(), rows, stop);
    }
  });
  return stop.stop_requested() ? std::nullopt : std::move(predictions);
}

std::optional<Predictions> predict(const Analysis& analysis, const Result& result,
                                   const NewRows& rows, const std::stop_token& stop) {
  const Table& table = analysis.table();
  if (!table.holes().hides_cases()) {
    return predict(analysis, weighted_models(result), rows, stop);
  }
  check(analysis, rows);
  const SearchOptions& search = analysis.config().search;
  std::optional<Predictions> predictions;
  const auto work = [&] {
    const std::span<const HiddenDraw> hidden = hidden_draws_of(analysis, result);
    const Baselines unmoved(table, {});
    const ParameterDraws draws = draw_hidden_parameters(
        analysis, result, hidden, unmoved,
        {.budget = 5e6, .wants_means = true, .seed = search.seed, .stop = stop});
    if (!stop.stop_requested()) {
      predictions = predict_possible_rows(draws, table, rows, stop);
      std::set<Model> models;
      for (const ParameterDraws::Draw& draw : draws.draws) {
        models.insert(hidden[draw.position].snapshot->model);
      }
      predictions->model_count =
          std::min(predictions->model_count, static_cast<int>(models.size()));
    }
  };
  if (!stop.stop_requested()) {
    Supervisor(search.threads, std::nullopt, 1, {}).run(work);
  }
  return stop.stop_requested() ? std::nullopt : std::move(predictions);
}

}  // namespace primejump
