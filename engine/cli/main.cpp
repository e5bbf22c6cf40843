#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <primejump/error.hpp>
#include <primejump/simulation/simulation_files.hpp>
#include <primejump/version.hpp>

#include "cli/commands.hpp"

namespace primejump::cli {
namespace {

constexpr int most_threads = 1024;

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      Arguments& arguments,
                      const std::string& input = "A config (.yaml or .yml), or a data file") {
  CLI::App& command = *app.add_subcommand(name, description);
  if (!input.empty()) {
    command.add_option("INPUT", arguments.input, input)->required()->type_name("FILE");
  }
  command.add_option("--set", arguments.overrides, "Change a setting; repeatable")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  command.add_option("--threads", arguments.threads, "Use N threads (default, or 0: every core)")
      ->check(CLI::Range(0, most_threads).description(""))
      ->type_name("N");
  command.add_flag("--quiet", arguments.quiet, "Print only the answer, notes and warnings");
  return command;
}

void add_output(CLI::App& command, const std::string& usual, Arguments& arguments) {
  command.add_option("--out", arguments.out, "Save the results here (default: " + usual + ")")
      ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; })
      ->type_name("DIR");
  command.add_flag("--overwrite", arguments.overwrite, "Replace the results of another analysis");
}

void define_simulate(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, "simulate", "Draw data from a given or random model", arguments, "");
  command.get_option("--set")->description("Change how the table of --like is read; repeatable");
  // Accepted as by every command, but a simulation runs on one thread.
  command.get_option("--threads")->group("");
  for (const SimulationKey& key : simulation_keys()) {
    std::string hyphenated = key.name;
    std::ranges::replace(hyphenated, '_', '-');
    command
        .add_option_function<std::string>(
            "--" + key.name + (hyphenated == key.name ? "" : ",--" + hyphenated),
            [&arguments, &key](const std::string& text) { arguments.simulation[key.name] = text; },
            key.help)
        ->type_name(key.value_name);
  }
  add_output(command, "simulation", arguments);
  command.footer(R"(Examples:
  primejump simulate --variables 50 --cases 5000 --space graphical --degree 3
  primejump simulate --variables a,b,c --levels 2,3,2 --model '[a,b][b,c]'
  primejump simulate --like survey.csv

With --like and nothing about the model, the variables are independent.)");
}

void define_bench(CLI::App& app, Arguments& arguments) {
  CLI::App& command = add_command(app, "bench", "Measure how quickly samplers converge", arguments,
                                  "A config that lists tables, samplers and seeds");
  command.get_option("--threads")->description("Use N threads (default 1; 0: every core)");
  add_output(command, "the config's 'output'", arguments);
  command.footer(R"(Example:
  primejump bench configs/bench/small.yaml --set seeds=10 --set 'seconds=[0.1, 1, 10]'

docs/bench.md describes the config. Ctrl-C saves the searches that have finished.)");
}

void define_commands(CLI::App& app, Arguments& arguments) {
  app.set_version_flag("--version", "primejump " + std::string(version()));
  app.require_subcommand(0, 1);
  app.footer(R"(Examples:
  primejump inspect survey.csv
  primejump run survey.csv --set search.space=hierarchical --out results
  primejump score survey.csv --model '[a,b][b,c]' 'a*b*c'

'primejump COMMAND --help' lists a command's options, and docs/configuration.md the settings.
Exit status: 0 with a result, 2 for bad input, 130 when interrupted, 1 otherwise.)");

  CLI::App& run = add_command(app, "run", "Search the models and save the results", arguments);
  add_output(run, "output.directory", arguments);
  run.add_flag("--resume", arguments.resume)->group("");
  run.footer(R"(Example:
  primejump run survey.csv --set prior.alpha=2 --set 'search.require=[[a, b]]'

Ctrl-C stops the search and saves what there is.)");

  CLI::App& inspect = add_command(app, "inspect", "Say how the data were read", arguments);
  inspect.footer("Example:\n  primejump inspect survey.csv --set 'data.missing_codes=[NA, -99]'");

  CLI::App& score =
      add_command(app, "score", "Give the evidence and Bayes factors of chosen models", arguments);
  score.add_option("--model", arguments.models, "Models, each '[a,b][b,c]' or 'a*b + b*c'")
      ->required()
      ->type_name("MODEL");
  score.footer(R"(Example:
  primejump score survey.csv --model '[a,b][b,c]' 'a*b*c'

Variables that a model leaves out get their main effect.)");

  for (CLI::App* command : {&inspect, &score}) {
    command->add_flag("--json", arguments.json, "Print JSON");
  }
  define_simulate(app, arguments);
  define_bench(app, arguments);
}

// CLI11 takes the words in reverse. It splits a word in brackets, such as `[a,b]`, at its commas,
// so such a model gets a trailing space, which the notation ignores.
std::vector<std::string> words_for_parser(std::span<char*> command_line) {
  std::vector<std::string> words(command_line.begin(), command_line.end());
  bool among_models = false;
  for (std::string& word : words) {
    if (word.starts_with('-')) {
      among_models = word.starts_with("--model");
    }
    if (among_models && word.ends_with(']')) {
      word += ' ';
    }
  }
  std::ranges::reverse(words);
  return words;
}

ExitStatus dispatch(std::span<char*> command_line) {
  const std::map<std::string, ExitStatus (*)(const Arguments&)> commands{{"run", run},
                                                                         {"inspect", inspect},
                                                                         {"score", score},
                                                                         {"simulate", simulate},
                                                                         {"bench", bench}};
  CLI::App app("Bayesian selection of log-linear models for categorical data", "primejump");
  Arguments arguments;
  define_commands(app, arguments);
  try {
    app.parse(words_for_parser(command_line));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::success;
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty()) {
      const std::string word = command_line.front();
      std::vector<std::string> names;
      for (const CLI::App* command : app.get_subcommands(nullptr)) {
        names.push_back(command->get_name());
      }
      throw InputError("'" + word + "' is not a command. " + suggestion(word, names));
    }
    throw InputError(std::string(error.what()) + ". See 'primejump " +
                     app.get_subcommands().front()->get_name() + " --help'.");
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return ExitStatus::bad_input;
  }
  return commands.at(app.get_subcommands().front()->get_name())(arguments);
}

ExitStatus report_errors(std::span<char*> command_line) {
  try {
    return dispatch(command_line);
  } catch (const InputError& error) {
    tell("error", error.what());
    return ExitStatus::bad_input;
  } catch (const std::exception& error) {
    tell("error", error.what());
    return ExitStatus::failure;
  }
}

}  // namespace
}  // namespace primejump::cli

int main(int count, char** words) {
  // A reader that leaves early, as `head` does, must not cost a run its files.
  std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(primejump::cli::report_errors(std::span(words, count).subspan(1)));
}
