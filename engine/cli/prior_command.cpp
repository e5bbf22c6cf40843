#include <primejump/graphs/notation.hpp>
#include <primejump/prior/prior_report.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

ExitStatus prior(const Arguments& arguments) {
  Interrupt interrupt;
  if (arguments.models.size() > 1) {
    throw InputError("--model: 'prior' describes one model at a time. Give only one.");
  }
  const Analysis analysis = load(arguments);
  if (!analysis.config().parameters.baseline.empty()) {
    throw analysis.config().locate(SettingError("parameters.baseline",
                                                "a prior is described against the first levels. "
                                                "Put the baselines first in data.levels instead."));
  }
  const Config& config = analysis.config();
  const Table& table = analysis.table();
  std::optional<Model> model;
  if (!arguments.models.empty()) {
    model = parse_model(arguments.models.front(), table.variable_names());
  }
  say_what_was_read(table, arguments);
  const DescribeOptions options{
      .seed = config.search.seed, .threads = config.search.threads, .stop = interrupt.listen()};
  const PriorDescription description = config.locating_errors(
      [&] { return describe_prior(analysis.prior(), table, model, options); });
  const bool printed =
      print(arguments.json ? to_json(table, description) : describe(table, description));
  for (const std::string& warning : description.warnings) {
    tell("warning", warning);
  }
  if (config.score == ScoreKind::pseudo) {
    tell("warning", "A search with search.score: pseudo does not use this prior.");
  }
  if (!arguments.out.empty()) {
    say_where(save(description, config, table, overwrite_rule(arguments)), arguments);
  }
  return status_after(printed, description.interrupted);
}

}  // namespace

Command prior_command() {
  return {.name = "prior",
          .description = "Show what the prior says, or find one that meets an expert's statements",
          .model_help = "The model whose parameters to describe (default: the prior's own terms)",
          .usual_output = "nowhere",
          .has_json = true,
          .footer = R"(Examples:
  primejump prior survey.csv --model '[a,b][b,c]' --set prior.alpha=16
  primejump prior survey.csv --out expert \
    --set 'prior.statements=[{of: [a, b], odds_ratio: [0.4, 0.9], probability: 0.9}]'
  primejump run expert/config.yaml)",
          .action = prior};
}

}  // namespace primejump::cli
