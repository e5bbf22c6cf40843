#include <primejump/parameters/fit.hpp>

#include "cli/support.hpp"
#include "cli/variable_lists.hpp"

namespace primejump::cli {
namespace {

ExitStatus fit(const Arguments& arguments) {
  Interrupt interrupt;
  if (arguments.models.size() != 1) {
    throw InputError("fit takes one model. Put it in quotes, or compare several with 'score'.");
  }
  const Analysis analysis = load(arguments);
  const Table& table = analysis.table();
  say_what_was_read(table, arguments);
  NamedTerms margins;
  for (const std::string& margin : arguments.values("margin")) {
    margins.push_back(split_names({margin}, table));
  }
  const auto fitted = fit_model(analysis, arguments.models.front(), margins, interrupt.listen());
  if (!fitted) {
    return ExitStatus::interrupted;
  }
  const bool printed = print(arguments.json ? to_json(table, *fitted) : fitted->summary());
  for (const std::string& warning : fitted->warnings) {
    tell("warning", warning);
  }
  if (!arguments.out.empty()) {
    say_where(save(analysis, *fitted, arguments.out, overwrite_rule(arguments)), arguments);
  }
  return status_after(printed, false);
}

}  // namespace

Command fit_command() {
  return {.name = "fit",
          .description = "Give one model's parameters, odds ratios and fit",
          .model_help = "The model: '[a,b][b,c]' or 'a*b + b*c'",
          .needs_model = true,
          .usual_output = "save nothing",
          .has_json = true,
          .options = {{"margin", "A,B", "Also fit and check this margin; repeatable",
                       Option::Use::repeatable}},
          .footer = R"(Examples:
  primejump fit survey.csv --model '[a,b][b,c]' --margin a,c
  primejump fit survey.csv --model 'a*b + b*c' --set parameters.baseline.a=never --out fit

Variables that the model leaves out get their main effect.)",
          .action = fit};
}

}  // namespace primejump::cli
