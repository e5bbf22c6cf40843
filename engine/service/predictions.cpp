#include <algorithm>
#include <limits>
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

std::vector<WeightedModel> read_posterior(const Analysis& analysis, Map posterior) {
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
  for (const WeightedModel& weighted : weighted_models(result)) {
    models.push_back(format_generators(weighted.model.generators(), result.variable_names));
    weights.values.push_back(weighted.weight);
  }
  Map posterior;
  posterior.set("models", std::move(models));
  posterior.set("weights", std::move(weights));
  posterior.set("fingerprint", fingerprint_of(analysis));
  return posterior;
}

Value predict_rows(Job& job, const Observer& observer) {
  const Analysis& analysis = job.analysis;
  const Table& table = analysis.table();
  const RowFile file = read_rows(job);
  Value posterior = job.rest.take("posterior");
  const std::vector<WeightedModel> models =
      posterior.is_null()
          ? std::vector<WeightedModel>{{parse_model(text_of(job.rest.take("models")),
                                                    table.variable_names()),
                                        1}}
          : read_posterior(analysis, std::get<Map>(std::move(posterior)));
  auto predictions = predict(analysis, models, file.rows, observer.stop);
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
