#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/io/output_directory.hpp>
#include <primejump/parameters/predict.hpp>

#include "io/csv_cells.hpp"
#include "io/files.hpp"
#include "io/manifest.hpp"
#include "parameters/parameter_report.hpp"
#include "text.hpp"

namespace primejump {
namespace {

std::span<const double> row_of(const Predictions& predictions, std::size_t row) {
  const std::size_t width = predictions.cells.size();
  return std::span(predictions.probabilities).subspan(row * width, width);
}

std::optional<double> mean_score(const Predictions& predictions) {
  return predictions.scored_cases > 0
             ? std::optional(predictions.log_score / predictions.scored_cases)
             : std::nullopt;
}

}  // namespace

std::vector<WeightedModel> saved_models(const Analysis& analysis,
                                        const std::filesystem::path& directory) {
  const auto entries = std::filesystem::is_directory(directory)
                           ? Manifest(directory).entries_for("result.json")
                           : std::vector<Manifest::Entry>();
  if (entries.empty()) {
    throw InputError(fmt::format(
        "'{}' has no result.json as a run wrote it. Give the directory of a run, or leave out "
        "--from to search now.",
        directory.string()));
  }
  if (std::ranges::count(entries, analysis_fingerprint(analysis.config(), analysis.table()),
                         &Manifest::Entry::analysis) == 0) {
    throw InputError(fmt::format(
        "'{}' holds a run with other data or settings. Give its resolved.yaml as the input, or "
        "leave out --from to search now.",
        directory.string()));
  }
  // Only two lists are kept: the others can be very long.
  const auto is_wanted = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth != 1 || event != Json::parse_event_t::key || parsed == "models" ||
           parsed == "unlisted_sample";
  };
  const std::vector<std::string> names = analysis.table().variable_names();
  std::vector<WeightedModel> models;
  for (const Json& list : Json::parse(read_file(directory / "result.json"), is_wanted)) {
    for (const Json& record : list) {
      std::vector<VariableSet> generators;
      for (const Json& generator : record.at("generators")) {
        generators.push_back(find_variables(generator.get<std::vector<std::string>>(), names));
      }
      models.push_back({.model = Model(analysis.table().variable_count(), std::move(generators)),
                        .weight = record.at("probability").get<double>()});
    }
  }
  return models;
}

std::string predictions_csv(const Table& table, const RowFile& file,
                            const Predictions& predictions) {
  const VariableSet& targets = file.rows.targets;
  std::string csv = file.lines.front();
  std::vector<std::string> choices;
  for (const std::vector<int>& levels : predictions.cells) {
    const std::string label = cell_label(table.variables(), targets, levels);
    csv += ',';
    csv += targets.empty() ? "probability" : text_cell(fmt::format("P({})", label));
    choices.push_back(targets.size() == 1
                          ? copied_cell(table.variables()[targets.front()].levels[levels.front()])
                          : text_cell(label));
  }
  csv += targets.empty() ? ",log_score\n" : ",predicted,log_score\n";
  for (std::size_t row = 0; row < predictions.log_scores.size(); ++row) {
    const auto probabilities = row_of(predictions, row);
    if (std::isnan(probabilities.front())) {
      csv.append(file.lines[row + 1]).append(probabilities.size() + (targets.empty() ? 1 : 2), ',');
      csv += '\n';
      continue;
    }
    fmt::format_to(std::back_inserter(csv), "{},{},", file.lines[row + 1],
                   fmt::join(probabilities, ","));
    if (!targets.empty()) {
      csv += choices[std::ranges::max_element(probabilities) - probabilities.begin()];
      csv += ',';
    }
    csv += number_cell(predictions.log_scores[row]);
    csv += '\n';
  }
  return csv;
}

std::string to_json(const Table& table, const NewRows& rows, const Predictions& predictions) {
  const std::vector<std::string> names = table.variable_names();
  Document document = document_about(table);
  document.add("targets", names_json(rows.targets, names));
  document.add("given", names_json(rows.given, names));
  document.add("models_averaged", predictions.model_count);
  document.add("pooled", predictions.is_pooled);
  document.add("log_score", {{"total", predictions.log_score},
                             {"mean", or_null(mean_score(predictions))},
                             {"cases", count_json(predictions.scored_cases)}});
  document.add_records("cells", predictions.cells, [&](const std::vector<int>& levels) {
    return levels_json(table.variables(), rows.targets, levels);
  });
  document.add_records("rows", predictions.log_scores, [&](const std::optional<double>& score) {
    const auto row = row_of(predictions, &score - predictions.log_scores.data());
    return Json{{"probabilities", std::vector(row.begin(), row.end())},
                {"log_score", or_null(score)}};
  });
  return document.finish();
}

std::string describe(const Predictions& predictions) {
  std::string text = fmt::format("Predicted {} from {}.\n",
                                 counted(static_cast<double>(predictions.log_scores.size()), "row"),
                                 counted(predictions.model_count, "model"));
  if (const std::optional<double> mean = mean_score(predictions)) {
    text += fmt::format("Held-out log score: {:.5f} a case, {:.2f} over {}.\n", *mean,
                        predictions.log_score, counted(predictions.scored_cases, "case"));
  }
  return text;
}

}  // namespace primejump
