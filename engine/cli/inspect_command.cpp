#include <primejump/io/report.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

ExitStatus inspect(const Arguments& arguments) {
  const Interrupt interrupt;
  const Analysis analysis = load(arguments, Alphas::all);
  const Table& table = analysis.table();
  return status_after(print(arguments.json ? to_json(table) : describe(table)), false);
}

}  // namespace

Command inspect_command() {
  return {.name = "inspect",
          .description = "Say how the data were read",
          .has_json = true,
          .footer = "Example:\n  primejump inspect survey.csv --set 'data.missing_codes=[NA, -99]'",
          .action = inspect};
}

}  // namespace primejump::cli
