#include <optional>

#include <fmt/format.h>

#include <primejump/conditional/conditional.hpp>
#include <primejump/report/html.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

Arguments with_given_sets(Arguments arguments) {
  if (arguments.has("given")) {
    arguments.overrides.push_back(
        fmt::format("conditional.sets=[[{}]]", fmt::join(arguments.values("given"), "], [")));
  }
  return arguments;
}

ExitStatus conditional(const Arguments& arguments) {
  Interrupt interrupt;
  if (arguments.json && arguments.has("dot")) {
    throw InputError("--json and --dot both ask for standard output. Give one of them.");
  }
  const Analysis analysis = load(with_given_sets(arguments));
  const Table& table = analysis.table();
  std::optional<ConditionalDirectory> output;
  if (!arguments.out.empty()) {
    output.emplace(analysis, arguments.out, overwrite_rule(arguments));
  }
  say_what_was_read(table, arguments);
  const ConditionalResult result = watch<Observer>(
      arguments, interrupt.listen(),
      [&](const Observer& observer) { return search_conditionally(analysis, observer); });
  const auto render = [&] {
    if (arguments.has("dot")) {
      return to_dot(table, result);
    }
    return arguments.json ? to_json(table, result) : describe(table, result);
  };
  const bool printed = print(render());
  for (const std::string& warning : result.warnings) {
    tell("warning", warning);
  }
  if (output) {
    say_where(output->save(result), arguments);
  }
  return status_after(printed, result.interrupted);
}

}  // namespace

Command conditional_command() {
  return {.name = "conditional",
          .description = "Search the strata of a table, and combine their structures",
          .usual_output = "save nothing",
          .has_json = true,
          .options = {{"given", "A,B", "Condition on this set; repeatable (default: choose sets)",
                       Option::Use::repeatable},
                      {"dot", "", "Print the trees of strata for Graphviz"}},
          .footer = R"(Examples:
  primejump conditional survey.csv --out strata    # saves report.html
  primejump conditional survey.csv --given sex --given age,region --dot | dot -Tsvg > strata.svg

It searches the hierarchical models, unless search.space is set.)",
          .action = conditional};
}

}  // namespace primejump::cli
