#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/predict.hpp>

#include "cli/search_models.hpp"
#include "cli/support.hpp"
#include "cli/variable_lists.hpp"

namespace primejump::cli {
namespace {

std::optional<Predictions> find_predictions(const Analysis& analysis, const Arguments& arguments,
                                            const NewRows& rows, const std::stop_token& stop) {
  if (!arguments.models.empty()) {
    const WeightedModel only{
        parse_model(arguments.models.front(), analysis.table().variable_names()), 1};
    return predict(analysis, {&only, 1}, rows, stop);
  }
  if (arguments.has("from")) {
    return predict(analysis, saved_models(analysis, arguments.values("from").front()), rows, stop);
  }
  return predict(analysis, search_models(analysis, arguments, stop), rows, stop);
}

ExitStatus predict_rows(const Arguments& arguments) {
  Interrupt interrupt;
  if (arguments.models.size() + (arguments.has("from") ? 1 : 0) > 1) {
    throw InputError(
        "give one model with --model, or a run with --from, or neither to search now.");
  }
  const Analysis analysis = load(arguments);
  const Table& table = analysis.table();
  const RowFile file = read_new_rows(
      analysis, arguments.values("rows").front(), split_names(arguments.values("target"), table),
      arguments.has("given") ? std::optional(split_names(arguments.values("given"), table))
                             : std::nullopt);
  check(analysis, file.rows);
  say_what_was_read(table, arguments);
  for (const std::string& note : file.notes) {
    tell("note", std::string("in the new rows: ").append(note));
  }
  const std::stop_token stop = interrupt.listen();
  const auto predictions = find_predictions(analysis, arguments, file.rows, stop);
  if (!predictions) {
    return ExitStatus::interrupted;
  }
  const bool printed = print(arguments.json ? to_json(table, file.rows, *predictions)
                                            : predictions_csv(table, file, *predictions));
  if (!arguments.quiet || !arguments.json) {
    std::cerr << describe(*predictions);
  }
  return status_after(printed, false);
}

}  // namespace

Command predict_command() {
  using Use = Option::Use;
  return {.name = "predict",
          .description = "Give model-averaged probabilities for new rows, and their log score",
          .model_help = "Use this model alone, and do not search",
          .has_json = true,
          .options = {{"rows", "FILE", "The new rows; blanks are summed out", Use::required},
                      {"target", "A,B", "The variables to predict (default: score whole rows)",
                       Use::repeatable},
                      {"given", "A,B", "The variables to use (default: all others in the file)",
                       Use::repeatable},
                      {"from", "DIR", "Use the models of a saved run, and do not search"}},
          .footer = R"(Examples:
  primejump predict survey.csv --rows new.csv --target smoke > predictions.csv
  primejump predict results/resolved.yaml --from results --rows held_out.csv --json

It prints the rows as CSV with their probabilities, and the log score on standard error.)",
          .action = predict_rows};
}

}  // namespace primejump::cli
