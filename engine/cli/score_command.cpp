#include <primejump/io/report.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

ExitStatus score(const Arguments& arguments) {
  Interrupt interrupt;
  const Analysis analysis = load(arguments);
  const Table& table = analysis.table();
  say_what_was_read(table, arguments);
  const Comparison comparison = analysis.score(arguments.models, interrupt.listen());
  const bool printed =
      print(arguments.json ? to_json(table, comparison) : describe(table, comparison));
  return status_after(printed, comparison.interrupted);
}

}  // namespace

Command score_command() {
  return {.name = "score",
          .description = "Give the evidence and Bayes factors of chosen models",
          .model_help = "Models, each '[a,b][b,c]' or 'a*b + b*c'",
          .needs_model = true,
          .has_json = true,
          .footer = R"(Example:
  primejump score survey.csv --model '[a,b][b,c]' 'a*b*c'

Variables that a model leaves out get their main effect.)",
          .action = score};
}

}  // namespace primejump::cli
