#include <primejump/benchmark/benchmark_report.hpp>

#include "cli/support.hpp"

namespace primejump::cli {
namespace {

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

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .description = "Measure how quickly samplers converge",
          .input = "A config that lists tables, samplers and seeds",
          .threads_help = "Use N threads (default 1; 0: every core)",
          .usual_output = "the config's 'output'",
          .footer = R"(Example:
  primejump bench configs/bench/small.yaml --set seeds=10 --set 'seconds=[0.1, 1, 10]'

docs/bench.md describes the config. Ctrl-C saves the searches that have finished.)",
          .action = bench};
}

}  // namespace primejump::cli
