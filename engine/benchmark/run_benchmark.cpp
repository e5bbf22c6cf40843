#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <primejump/benchmark/benchmark.hpp>

#include "benchmark/measure.hpp"
#include "benchmark/series.hpp"

namespace primejump {
namespace {

using Clock = std::chrono::steady_clock;

// Scores can be compared only between searches of one posterior.
std::string posterior_of(Config config) {
  config.search = {};
  return to_yaml(config);
}

bool is_computed(const Reference& reference) {
  return reference.kind != ReferenceKind::none && reference.kind != ReferenceKind::file;
}

bool can_run(const Analysis& analysis) {
  try {
    analysis.check();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// A reference aims at a tighter tolerance than the user's, and may miss that one.
bool is_sound(const Result& result, double tolerance) {
  if (result.converged || result.sampler == Sampler::enumerate) {
    return result.converged || result.stop_reason != StopReason::seconds;
  }
  return result.diagnostics.max_rhat && result.diagnostics.max_se <= tolerance &&
         std::ranges::count(result.edges, Mixing::chains_disagree, &Inclusion::mixing) == 0;
}

class Runner {
 public:
  Runner(const Benchmark& benchmark, const BenchmarkObserver& observer)
      : benchmark_(benchmark), observer_(observer) {
    const double ladder = std::accumulate(benchmark.budgets.begin(), benchmark.budgets.end(), 0.0);
    for (const BenchmarkTable& table : benchmark.tables) {
      budget_left_ += ladder * static_cast<double>(benchmark.seeds.size() * table.configs.size());
      budget_left_ += is_computed(table.reference) ? reference_budget() : 0;
    }
  }

  BenchmarkResult run() {
    for (std::size_t table = 0; table < benchmark_.tables.size() && !result_.interrupted; ++table) {
      best_scores_.clear();
      result_.references.push_back(find_reference(benchmark_.tables[table]));
      const std::size_t first = result_.measurements.size();
      // Samplers take turns, so that a slow spell of the machine is shared among them.
      for (const std::uint64_t seed : benchmark_.seeds) {
        for (std::size_t sampler = 0; sampler < benchmark_.samplers.size(); ++sampler) {
          climb_budgets(table, sampler, seed);
        }
      }
      time_best_model(benchmark_.tables[table], std::span(result_.measurements).subspan(first));
    }
    return std::move(result_);
  }

 private:
  struct Timed {
    Result result;
    double cpu_seconds = 0;
  };

  [[nodiscard]] double reference_budget() const {
    return benchmark_.budgets.back() * benchmark_.reference_length;
  }

  [[nodiscard]] Config with_budget(Config config, double budget) const {
    if (benchmark_.unit == Benchmark::Unit::steps) {
      config.search.steps = std::llround(budget);
    } else {
      config.search.steps.reset();
      config.search.seconds = budget;
    }
    return config;
  }

  void report(const std::string& task, double budget, const Progress& search) const {
    if (!observer_.on_progress) {
      return;
    }
    const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    const double pace = (elapsed + search.seconds_left) / (budget_spent_ + budget);
    observer_.on_progress(
        {.seconds_elapsed = elapsed,
         .seconds_left = search.seconds_left + (pace * std::max(budget_left_ - budget, 0.0)),
         .task = task});
  }

  // Nothing once interrupted. Every search builds its own score, so none inherits a warm cache.
  std::optional<Timed> search(const Analysis& analysis, const std::string& task, double budget) {
    if (!observer_.stop.stop_requested()) {
      if (budget_spent_ > 0) {
        report(task, 0, {});
      }
      const std::clock_t start = std::clock();
      Result result = analysis.search(
          {.on_progress = [&](const Progress& progress) { report(task, budget, progress); },
           .stop = observer_.stop});
      const double cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      if (result.stop_reason != StopReason::interrupted) {
        return Timed{.result = std::move(result), .cpu_seconds = cpu_seconds};
      }
    }
    result_.interrupted = true;
    return std::nullopt;
  }

  void spend(double budget) {
    budget_spent_ += budget;
    budget_left_ -= budget;
  }

  void note_best(const Config& config, const Measurement& measurement) {
    const double score = measurement.improvements.back().log_posterior;
    double& best = best_scores_.try_emplace(posterior_of(config), score).first->second;
    best = std::max(best, score);
  }

  std::optional<Timed> search_for_reference(const BenchmarkTable& table) {
    Config config = table.analysis.config();
    config.search.tolerance /= std::sqrt(benchmark_.reference_length);
    // A seed of the benchmark's own would share that search's luck.
    config.search.seed = 0;
    while (std::ranges::count(benchmark_.seeds, config.search.seed) > 0) {
      ++config.search.seed;
    }
    const std::string task = table.name + ", reference";
    if (table.reference.kind != ReferenceKind::run) {
      Config complete = config;
      complete.search.sampler = Sampler::enumerate;
      if (const Analysis analysis(complete, table.analysis.table()); can_run(analysis)) {
        return search(analysis, task, reference_budget());
      }
    }
    if (config.search.sampler == Sampler::automatic ||
        config.search.sampler == Sampler::enumerate) {
      config.search.sampler = Sampler::collapsed;
    }
    return search(Analysis(with_budget(config, reference_budget()), table.analysis.table()), task,
                  reference_budget());
  }

  Reference find_reference(const BenchmarkTable& table) {
    if (!is_computed(table.reference)) {
      return table.reference;
    }
    const auto timed = search_for_reference(table);
    spend(reference_budget());
    if (!timed) {
      return {.kind = ReferenceKind::none};
    }
    const Result& result = timed->result;
    const bool is_enumerated = result.sampler == Sampler::enumerate;
    Reference reference{.kind = is_enumerated ? ReferenceKind::enumerate : ReferenceKind::run,
                        .description = is_enumerated ? "enumeration" : "a longer run",
                        .largest_se = result.diagnostics.max_se};
    for (const Inclusion& edge : result.edges) {
      reference.edges.push_back(edge.probability);
    }
    note_best(table.analysis.config(), measure(result, {}, {}));
    if (!is_sound(result, table.analysis.config().search.tolerance)) {
      result_.warnings.push_back(
          fmt::format("the reference for {} did not converge, so its edge errors are rough. Raise "
                      "reference_length, or name the result.json of a longer run.",
                      table.name));
    }
    return reference;
  }

  void climb_budgets(std::size_t index, std::size_t sampler, std::uint64_t seed) {
    const BenchmarkTable& table = benchmark_.tables[index];
    const std::string task =
        fmt::format("{}, {}, seed {}", table.name, benchmark_.samplers[sampler], seed);
    bool would_repeat = false;
    for (const double budget : benchmark_.budgets) {
      if (would_repeat || result_.interrupted) {
        spend(budget);
        continue;
      }
      Config config = with_budget(table.configs[sampler], budget);
      config.search.seed = seed;
      const auto timed = search(Analysis(config, table.analysis.table()), task, budget);
      spend(budget);
      if (!timed) {
        return;
      }
      Measurement measurement = measure(timed->result, result_.references.back(), table.truth);
      measurement.table = index;
      measurement.sampler = sampler;
      measurement.seed = seed;
      measurement.budget = budget;
      measurement.cpu_seconds = timed->cpu_seconds;
      would_repeat = ended_by_itself(measurement);
      note_best(config, measurement);
      result_.measurements.push_back(std::move(measurement));
    }
  }

  void time_best_model(const BenchmarkTable& table, std::span<Measurement> measurements) {
    for (Measurement& one : measurements) {
      one.seconds_to_best =
          table.best_log_evidence
              ? seconds_to_reach(one.improvements, &Improvement::log_evidence,
                                 *table.best_log_evidence)
              : seconds_to_reach(one.improvements, &Improvement::log_posterior,
                                 best_scores_[posterior_of(table.configs[one.sampler])]);
    }
  }

  const Benchmark& benchmark_;
  const BenchmarkObserver& observer_;
  BenchmarkResult result_;
  // The highest log posterior seen on the table in hand, for each posterior.
  std::map<std::string, double> best_scores_;
  Clock::time_point start_ = Clock::now();
  double budget_spent_ = 0;
  double budget_left_ = 0;
};

}  // namespace

BenchmarkResult run_benchmark(const Benchmark& benchmark, const BenchmarkObserver& observer) {
  return Runner(benchmark, observer).run();
}

}  // namespace primejump
