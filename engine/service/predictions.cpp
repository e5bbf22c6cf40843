#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/io/output_directory.hpp>
#include <primejump/parameters/predict.hpp>

#include "io/new_rows.hpp"
#include "parameters/parameter_report.hpp"
#include "service/commands.hpp"
#include "table/memory_sheet.hpp"

namespace primejump::service {
namespace {

std::string fingerprint_of(const Analysis& analysis) {
  return analysis_fingerprint(analysis.config(), analysis.table());
}

std::vector<WeightedModel> read_models(const Analysis& analysis, Map& posterior) {
  if (text_of(posterior.take("fingerprint")) != fingerprint_of(analysis)) {
    throw InputError("the data or the config have changed since this search. Search again.");
  }
  const Texts names = analysis.table().variable_names();
  const Texts texts = texts_of(posterior.take("models"));
  const auto weights = std::get<Numbers>(posterior.take("weights")).values;
  std::vector<WeightedModel> models;
  models.reserve(texts.size());
  for (const std::string& text : texts) {
    models.push_back({.model = parse_model(text, names), .weight = weights.at(models.size())});
  }
  return models;
}

// As much of a search with hidden cases as predict() reads.
Result read_hidden(const Analysis& analysis, std::vector<WeightedModel> models, Map hidden) {
  Result result;
  result.variable_names = analysis.table().variable_names();
  result.sampler = std::get<bool>(hidden.take("is_joint")) ? Sampler::joint : Sampler::collapsed;
  const auto chains = std::get<Numbers>(hidden.take("chains")).values;
  auto values = std::get<List>(hidden.take("values"));
  auto& draws = result.hidden.emplace().draws;
  draws.reserve(models.size());
  for (std::size_t index = 0; index < models.size(); ++index) {
    draws.push_back({.snapshot = std::make_shared<const Snapshot>(
                         Snapshot{.model = std::move(models[index].model),
                                  .values = std::move(std::get<Numbers>(values.at(index)).values)}),
                     .chain = static_cast<int>(chains.at(index)),
                     .weight = models[index].weight});
  }
  return result;
}

Map describe_hidden(const Result& result) {
  Numbers chains;
  List values(result.hidden->draws.size());
  for (const HiddenDraw& draw : result.hidden->draws) {
    values[chains.values.size()].emplace<Numbers>().values = draw.snapshot->values;
    chains.values.push_back(draw.chain);
  }
  Map hidden;
  hidden.set("is_joint", result.sampler == Sampler::joint);
  hidden.set("chains", std::move(chains));
  hidden.set("values", std::move(values));
  return hidden;
}

std::optional<Predictions> find_predictions(Job& job, const NewRows& rows,
                                            const std::stop_token& stop) {
  const Analysis& analysis = job.analysis;
  Value searched = job.rest.take("posterior");
  Map* posterior = searched.as<Map>();
  if (posterior == nullptr) {
    const WeightedModel only{
        parse_model(text_of(job.rest.take("models")), analysis.table().variable_names()), 1};
    return predict(analysis, {&only, 1}, rows, stop);
  }
  std::vector<WeightedModel> models = read_models(analysis, *posterior);
  if (Value hidden = posterior->take("hidden"); !hidden.is_null()) {
    return predict(analysis,
                   read_hidden(analysis, std::move(models), std::get<Map>(std::move(hidden))), rows,
                   stop);
  }
  return predict(analysis, models, rows, stop);
}

RowFile read_rows(Job& job) {
  Value new_rows = job.rest.take("rows");
  const Source rows = new_rows.is_null() ? job.data : source_of(std::move(new_rows));
  const Texts targets = texts_of(job.rest.take("targets"));
  const Value listed = job.rest.take("given");
  const auto given = listed.is_null() ? std::nullopt : std::optional(texts_of(listed));
  if (const auto* file = std::get_if<std::filesystem::path>(&rows)) {
    return read_new_rows(job.analysis, *file, targets, given);
  }
  Texts data_columns;
  if (const auto* columns = std::get_if<std::vector<Column>>(&job.data)) {
    data_columns.resize(columns->size());
    std::ranges::transform(*columns, data_columns.begin(), &Column::name);
  }
  const Sheet sheet =
      make_sheet(std::get<std::vector<Column>>(rows), job.analysis.config().data, "the new rows");
  RowFile file;
  file.rows =
      code_new_rows(job.analysis, sheet, targets, given, file.notes, std::move(data_columns));
  return file;
}

// The columns that predictions_csv adds to the rows.
Records prediction_records(const Table& table, const VariableSet& targets,
                           const Predictions& predictions) {
  const std::size_t width = predictions.cells.size();
  Records records{.row_count = predictions.log_scores.size()};
  Texts choices;
  for (const std::vector<int>& levels : predictions.cells) {
    Numbers column{.values = std::vector<double>(records.row_count)};
    for (std::size_t row = 0; row < records.row_count; ++row) {
      column.values[row] = predictions.probabilities[(row * width) + choices.size()];
    }
    const std::string label = cell_label(table.variables(), targets, levels);
    records.columns.keys.push_back(targets.empty() ? "probability" : fmt::format("P({})", label));
    records.columns.values.emplace_back(std::move(column));
    choices.push_back(
        targets.size() == 1 ? table.variables()[targets.front()].levels[levels.front()] : label);
  }
  if (!targets.empty()) {
    List predicted(records.row_count);
    for (std::size_t row = 0; row < records.row_count; ++row) {
      const auto own = std::span(predictions.probabilities).subspan(row * width, width);
      predicted[row] = choices[std::ranges::max_element(own) - own.begin()];
    }
    records.columns.set("predicted", std::move(predicted));
  }
  Numbers scores{.values = std::vector<double>(records.row_count)};
  std::ranges::transform(predictions.log_scores, scores.values.begin(), [](const auto& score) {
    return score.value_or(std::numeric_limits<double>::quiet_NaN());
  });
  records.columns.set("log_score", std::move(scores));
  return records;
}

}  // namespace

Map describe_posterior(const Analysis& analysis, const Result& result) {
  Texts models;
  Numbers weights;
  const auto add = [&](const Model& model, double weight) {
    models.push_back(format_generators(model.generators(), result.variable_names));
    weights.values.push_back(weight);
  };
  Map posterior;
  if (result.hidden) {
    for (const HiddenDraw& draw : result.hidden->draws) {
      add(draw.snapshot->model, draw.weight);
    }
    posterior.set("hidden", describe_hidden(result));
  } else {
    for (const WeightedModel& weighted : weighted_models(result)) {
      add(weighted.model, weighted.weight);
    }
  }
  posterior.set("models", std::move(models));
  posterior.set("weights", std::move(weights));
  posterior.set("fingerprint", fingerprint_of(analysis));
  return posterior;
}

Value predict_rows(Job& job, const Observer& observer) {
  const Table& table = job.analysis.table();
  const RowFile file = read_rows(job);
  auto predictions = find_predictions(job, file.rows, observer.stop);
  if (!predictions) {
    return {};
  }
  Records rows = prediction_records(table, file.rows.targets, *predictions);
  std::string summary = describe(*predictions);
  predictions->log_scores.clear();  // A million rows need not pass through JSON.
  Map reply = make_reply(job, to_json(table, file.rows, *predictions), std::move(summary));
  std::get<Map>(*reply.find("result")).set("rows", std::move(rows));
  reply.set("notes", file.notes);
  return reply;
}

}  // namespace primejump::service
