// The cost of the fast-grade evidence of models that the score has not seen.

#include <cmath>
#include <random>
#include <set>
#include <span>

#include <benchmark/benchmark.h>

#include <primejump/graphs/chordal.hpp>

#include "benchmarks.hpp"

namespace primejump::bench {

std::vector<Model> non_decomposable_models(int variable_count) {
  constexpr std::size_t count = 500;
  std::mt19937_64 random(1);
  std::set<Model> models;
  while (models.size() < count) {
    Graph graph(variable_count);
    for (int second = 1; second < variable_count; ++second) {
      for (int first = 0; first < second; ++first) {
        if (random() % 2 == 1) {
          graph.flip_edge(first, second);
        }
      }
    }
    if (!is_chordal(graph)) {
      models.emplace(graph);
    }
  }
  return {models.begin(), models.end()};
}

namespace {

double log_evidence(const Score& score, const Model& model) {
  const Decomposition parts = decompose(model);
  double sum = 0;
  for (const Component& component : parts.components) {
    sum += score.log_evidence(component);
  }
  for (const VariableSet& separator : parts.separators) {
    sum -= score.log_evidence({.variables = separator});
  }
  return sum;
}

// Each pass has a new score, so the models share only what they would share in one search.
void score_unseen(benchmark::State& state, const Table& table, std::span<const Model> models) {
  std::shared_ptr<const Score> score;
  while (state.KeepRunningBatch(std::ssize(models))) {
    state.PauseTiming();
    score = conjugate_score(table);
    state.ResumeTiming();
    double sum = 0;
    for (const Model& model : models) {
      sum += log_evidence(*score, model);
    }
    if (!std::isfinite(sum)) {
      state.SkipWithError("a model could not be scored");
      return;
    }
  }
  state.SetItemsProcessed(state.iterations());
}

void score_czech(benchmark::State& state) {
  const Table table = shipped_table("czech");
  score_unseen(state, table, non_decomposable_models(table.variable_count()));
}

void score_nltcs_pairs(benchmark::State& state) {
  const Table table = read_table(data_directory() / "nltcs.csv");
  const std::vector models{parse_model(".^2", table.variable_names())};
  score_unseen(state, table, models);
}

void decompose_czech(benchmark::State& state) {
  const auto models = non_decomposable_models(shipped_table("czech").variable_count());
  while (state.KeepRunningBatch(std::ssize(models))) {
    for (const Model& model : models) {
      benchmark::DoNotOptimize(decompose(model));
    }
  }
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK(score_czech)->MeasureProcessCPUTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(score_nltcs_pairs)->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
BENCHMARK(decompose_czech)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace primejump::bench
