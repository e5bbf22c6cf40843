#include "cli/commands.hpp"

#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <sstream>
#include <system_error>

#include <primejump/benchmark/benchmark_report.hpp>
#include <primejump/io/analysis.hpp>
#include <primejump/io/output_directory.hpp>
#include <primejump/io/report.hpp>
#include <primejump/simulation/simulation_files.hpp>

#include "cli/interrupt.hpp"
#include "cli/progress_display.hpp"

namespace primejump::cli {
namespace {

Analysis load(const Arguments& arguments) {
  Config config = load_config(arguments.input, arguments.overrides);
  config.search.threads = arguments.threads.value_or(0);
  if (!arguments.out.empty()) {
    config.output_directory = arguments.out;
    config.origins.erase("output.directory");
  }
  return Analysis(std::move(config));
}

void tell_notes(const Table& table, const std::string& lead = "") {
  for (const std::string& note : table.reading().notes) {
    tell("note", lead + note);
  }
}

void say_what_was_read(const Table& table, const Arguments& arguments) {
  if (!arguments.quiet) {
    std::cerr << describe_briefly(table);
  }
  tell_notes(table);
  if (!arguments.quiet) {
    std::cerr << '\n';
  }
}

// Whether the text was written, or its reader has had enough.
bool print(const std::string& text) {
  if (std::cout << text << std::flush || errno == EPIPE) {
    return true;
  }
  tell("error", "cannot write to standard output: " + std::generic_category().message(errno));
  return false;
}

ExitStatus status_after(bool printed, bool interrupted) {
  if (interrupted) {
    return ExitStatus::interrupted;
  }
  return printed ? ExitStatus::success : ExitStatus::failure;
}

OutputFiles::Overwrite overwrite_rule(const Arguments& arguments) {
  return arguments.overwrite ? OutputFiles::Overwrite::any_analysis
                             : OutputFiles::Overwrite::same_analysis;
}

void say_where(const OutputFiles::Saved& saved, const Arguments& arguments) {
  const std::string place = "Results are in " + saved.directory.string();
  if (!saved.reason.empty()) {
    tell("warning", saved.reason + " " + place);
  } else if (!arguments.quiet) {
    std::cerr << '\n' << printable(place) << '\n';
  }
}

// Gives the work an observer that shows its progress, and clears the display afterwards.
template <class Watcher, class Work>
auto watch(const Arguments& arguments, const std::stop_token& stop, const Work& work) {
  ProgressDisplay display(std::cerr, terminal_width(STDERR_FILENO));
  Watcher observer{.stop = stop};
  if (!arguments.quiet) {
    observer.on_progress = [&display](const auto& progress) { display.show(progress); };
  }
  return work(observer);
}

// The summary comes first, so that a full disk does not cost the answer too.
template <class Directory, class Outcome>
bool deliver(const std::string& summary, const Outcome& result, const Directory& output,
             const Arguments& arguments) {
  const bool printed = print(summary);
  for (const std::string& warning : result.warnings) {
    tell("warning", warning);
  }
  say_where(output.save(result), arguments);
  return printed;
}

}  // namespace

ExitStatus run(const Arguments& arguments) {
  Interrupt interrupt;
  if (arguments.resume) {
    throw InputError("--resume is not supported in this version. Leave it out to start afresh.");
  }
  const Analysis analysis = load(arguments);
  analysis.check();
  const OutputDirectory output(analysis.config(), analysis.table(), overwrite_rule(arguments));
  const std::stop_token stop = interrupt.listen();
  say_what_was_read(analysis.table(), arguments);

  const Result result = watch<Observer>(
      arguments, stop, [&](const Observer& observer) { return analysis.search(observer); });
  const bool printed = deliver(result.summary(), result, output, arguments);
  return status_after(printed, result.stop_reason == StopReason::interrupted);
}

ExitStatus inspect(const Arguments& arguments) {
  const Interrupt interrupt;
  const Analysis analysis = load(arguments);
  const Table& table = analysis.table();
  return status_after(print(arguments.json ? to_json(table) : describe(table)), false);
}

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

ExitStatus simulate(const Arguments& arguments) {
  const Interrupt interrupt;
  const Simulation simulation = simulate_from_flags(arguments.simulation, arguments.overrides);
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

ExitStatus bench(const Arguments& arguments) {
  Interrupt interrupt;
  Benchmark benchmark =
      load_benchmark(arguments.input, arguments.overrides, arguments.threads.value_or(1));
  if (!arguments.out.empty()) {
    benchmark.output_directory = arguments.out;
  }
  const BenchmarkDirectory output(benchmark, overwrite_rule(arguments));
  for (const BenchmarkTable& table : benchmark.tables) {
    tell_notes(table.analysis.table(), table.name + ": ");
  }
  const BenchmarkResult result = watch<BenchmarkObserver>(
      arguments, interrupt.listen(),
      [&](const BenchmarkObserver& observer) { return run_benchmark(benchmark, observer); });
  const bool printed = deliver(describe(benchmark, result), result, output, arguments);
  return status_after(printed, result.interrupted);
}

void tell(std::string_view kind, const std::string& message) {
  std::cerr << kind << ": ";
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) {
    std::cerr << printable(line) << '\n';
  }
}

}  // namespace primejump::cli
