#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <primejump/error.hpp>
#include <primejump/version.hpp>

#include "cli/commands.hpp"
#include "cli/messages.hpp"

namespace primejump::cli {
namespace {

constexpr int most_threads = 1024;

void add_option(CLI::App& parser, const Option& option, Arguments& arguments) {
  std::string hyphenated = option.name;
  std::ranges::replace(hyphenated, '_', '-');
  const std::string names =
      "--" + option.name + (hyphenated == option.name ? "" : ",--" + hyphenated);
  const auto keep = [&arguments, name = option.name](const std::vector<std::string>& values) {
    arguments.options[name] = values;
    return true;
  };
  CLI::Option* added = option.value_name.empty()
                           ? parser.add_flag_callback(
                                 names, [keep] { keep({}); }, option.help)
                           : parser.add_option(names, CLI::callback_t(keep), option.help)
                                 ->type_name(option.value_name);
  added->required(option.use == Option::Use::required);
  if (option.use == Option::Use::repeatable) {
    added->take_all();
  }
  if (option.help.empty()) {
    added->group("");
  }
}

void add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& parser = *app.add_subcommand(command.name, command.description);
  parser.footer(command.footer);
  if (!command.input.empty()) {
    parser.add_option("INPUT", arguments.input, command.input)->required()->type_name("FILE");
  }
  parser.add_option("--set", arguments.overrides, command.set_help)
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  parser.add_option("--threads", arguments.threads, command.threads_help)
      ->check(CLI::Range(0, most_threads).description(""))
      ->type_name("N")
      ->group(command.threads_help.empty() ? "" : "Options");
  parser.add_flag("--quiet", arguments.quiet, "Print only the answer, notes and warnings");
  if (!command.model_help.empty()) {
    parser.add_option("--model", arguments.models, command.model_help)
        ->required(command.needs_model)
        ->type_name("MODEL");
  }
  for (const Option& option : command.options) {
    add_option(parser, option, arguments);
  }
  if (!command.usual_output.empty()) {
    parser
        .add_option("--out", arguments.out,
                    "Save the results here (default: " + command.usual_output + ")")
        ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; })
        ->type_name("DIR");
    parser.add_flag("--overwrite", arguments.overwrite, "Replace the results of another analysis");
  }
  if (command.has_json) {
    parser.add_flag("--json", arguments.json, "Print JSON");
  }
}

void define_program(CLI::App& app) {
  app.set_version_flag("--version", "primejump " + std::string(version()));
  app.require_subcommand(0, 1);
  app.footer(R"(Examples:
  primejump inspect survey.csv
  primejump run survey.csv --set search.space=hierarchical --out results
  primejump score survey.csv --model '[a,b][b,c]' 'a*b*c'

'primejump COMMAND --help' lists a command's options, and docs/configuration.md the settings.
Exit status: 0 with a result, 2 for bad input, 130 when interrupted, 1 otherwise.)");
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
  const std::vector commands{run_command(),   inspect_command(),     score_command(),
                             fit_command(),   predict_command(),     impute_command(),
                             prior_command(), conditional_command(), simulate_command(),
                             bench_command()};
  CLI::App app("Bayesian selection of log-linear models for categorical data", "primejump");
  Arguments arguments;
  define_program(app);
  for (const Command& command : commands) {
    add_command(app, command, arguments);
  }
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
  return std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name)
      ->action(arguments);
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
