#include <primejump/io/output_directory.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  Interrupt interrupt;
  if (arguments.has("resume")) {
    throw InputError("--resume is not supported in this version. Leave it out to start afresh.");
  }
  const Analysis analysis = load(arguments, Alphas::all);
  analysis.check();
  const OutputDirectory output(analysis.config(), analysis.table(), overwrite_rule(arguments));
  const std::stop_token stop = interrupt.listen();
  say_what_was_read(analysis.table(), arguments);

  const Result result = watch<Observer>(
      arguments, stop, [&](const Observer& observer) { return analysis.search(observer); });
  const bool printed = deliver(result.summary(), result, output, arguments);
  return status_after(printed, result.stop_reason == StopReason::interrupted);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .description = "Search the models and save the results",
          .usual_output = "output.directory",
          .options = {{"resume", "", ""}},
          .footer = R"(Example:
  primejump run survey.csv --set prior.alpha=2 --set 'search.require=[[a, b]]'

Ctrl-C stops the search and saves what there is.)",
          .action = run};
}

}  // namespace primejump::cli
