// The cost of a proposal, over a whole call of sample(): cold caches, warm-up and report included.

#include <algorithm>
#include <cstdint>

#include <benchmark/benchmark.h>

#include "benchmarks.hpp"

namespace primejump::bench {
namespace {

// An iteration is a proposal, so the library lengthens the one run until it fills the time.
void steps(benchmark::State& state, const char* name, Space space) {
  constexpr std::int64_t fewest_steps = 100'000;
  SearchOptions options{.sampler = Sampler::collapsed, .verify = false, .threads = 1};
  options.steps = std::max<std::int64_t>(fewest_steps, (state.max_iterations / options.chains) + 1);
  const Problem problem{.space = space, .score = conjugate_score(shipped_table(name))};
  Diagnostics diagnostics;
  while (state.KeepRunningBatch(*options.steps * options.chains)) {
    diagnostics = sample(problem, options).diagnostics;
  }
  state.SetItemsProcessed(diagnostics.steps * diagnostics.chains);
}

void long_run(benchmark::internal::Benchmark* run) { run->MeasureProcessCPUTime()->MinTime(2); }

BENCHMARK_CAPTURE(steps, czech_decomposable, "czech", Space::decomposable)->Apply(long_run);
BENCHMARK_CAPTURE(steps, czech_graphical, "czech", Space::graphical)->Apply(long_run);
BENCHMARK_CAPTURE(steps, czech_hierarchical, "czech", Space::hierarchical)->Apply(long_run);
BENCHMARK_CAPTURE(steps, rochdale_decomposable, "rochdale", Space::decomposable)->Apply(long_run);
BENCHMARK_CAPTURE(steps, rochdale_graphical, "rochdale", Space::graphical)->Apply(long_run);
BENCHMARK_CAPTURE(steps, rochdale_hierarchical, "rochdale", Space::hierarchical)->Apply(long_run);

}  // namespace
}  // namespace primejump::bench
