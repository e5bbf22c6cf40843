// The speed of Bayesian IPF, which has no public header of its own.

#include <vector>

#include <benchmark/benchmark.h>

#include "benchmarks.hpp"
#include "evidence/conjugate.hpp"
#include "loglinear/bayesian_ipf.hpp"

namespace primejump::bench {
namespace {

void sweeps_czech_pairs(benchmark::State& state) {
  const ConjugateScore score(shipped_table("czech"), {});
  const Margins& posterior = score.margins(Side::posterior);
  Design design;
  design.assign(parse_model(".^2", score.variable_names()).generators(), posterior.levels);
  BayesianIpf sampler(design, posterior);
  std::vector<double> parameters(design.parameter_count() - 1);
  Random random(1, Purpose::parameters, 0);
  while (state.KeepRunning()) {
    sampler.sweep(parameters, random);
  }
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK(sweeps_czech_pairs)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace primejump::bench
