#include <primejump/io/report.hpp>
#include <primejump/simulation/simulation_files.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

ExitStatus simulate(const Arguments& arguments) {
  const Interrupt interrupt;
  std::map<std::string, std::string> flags;
  for (const auto& [name, values] : arguments.options) {
    flags[name] = values.front();
  }
  const Simulation simulation = simulate_from_flags(flags, arguments.overrides);
  const OutputFiles::Saved saved = save(
      simulation, arguments.out.empty() ? "simulation" : arguments.out, overwrite_rule(arguments));
  tell_notes(simulation.table, "in the table of --like: ");
  const bool printed = print(simulation.summary());
  say_where(saved, arguments);
  if (!arguments.quiet) {
    std::cerr << "Search them with: primejump run "
              << printable((saved.directory / "config.yaml").string()) << '\n';
  }
  return status_after(printed, false);
}

}  // namespace

Command simulate_command() {
  std::vector<Option> options;
  for (const SimulationKey& key : simulation_keys()) {
    options.push_back({key.name, key.value_name, key.help});
  }
  return {.name = "simulate",
          .description = "Draw data from a given or random model",
          .input = "",
          .set_help = "Change how the table of --like is read; repeatable",
          .threads_help = "",
          .usual_output = "simulation",
          .options = std::move(options),
          .footer = R"(Examples:
  primejump simulate --variables 50 --cases 5000 --space graphical --degree 3
  primejump simulate --variables a,b,c --levels 2,3,2 --model '[a,b][b,c]'
  primejump simulate --like survey.csv

With --like and nothing about the model, the variables are independent.)",
          .action = simulate};
}

}  // namespace primejump::cli
