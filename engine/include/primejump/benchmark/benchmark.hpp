#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/io/analysis.hpp>

namespace primejump {

/// Where the edge probabilities that count as right come from.
enum class ReferenceKind { automatic, enumerate, run, none, file };

struct Reference {
  ReferenceKind kind = ReferenceKind::automatic;
  /// In the order of Result::edges. Empty until they are known.
  std::vector<double> edges{};
  /// Such as "enumeration".
  std::string description{};
  /// Errors below this say more about the reference than about a sampler.
  std::optional<double> largest_se{};
};

struct BenchmarkTable {
  /// Fit for use in a file's name.
  std::string name;
  /// The table, and the settings that define its reference.
  Analysis analysis;
  /// The settings of each of Benchmark::samplers on this table.
  std::vector<Config> configs{};
  Reference reference{};
  /// Fast-grade. Unset: the best model is the best that any run finds.
  std::optional<double> best_log_evidence{};
  /// The graph that a simulated table was drawn from.
  std::optional<Graph> truth{};
};

/// Each sampler searches each table afresh for each seed and budget.
struct Benchmark {
  enum class Unit { seconds, steps };

  std::vector<BenchmarkTable> tables{};
  std::vector<std::string> samplers{};
  std::vector<std::uint64_t> seeds{};
  /// Increasing values of search.seconds or search.steps.
  std::vector<double> budgets{};
  Unit unit = Unit::seconds;
  /// A reference run gets this many times the largest budget.
  double reference_length = 10;
  std::filesystem::path output_directory{};
  /// Stands for the config and the data.
  std::string fingerprint{};
};

/// Reads the config and every table, and checks every setting. Each override is KEY=VALUE: a key
/// of the benchmark, or a dotted key for every search. Throws InputError.
[[nodiscard]] Benchmark load_benchmark(const std::filesystem::path& file,
                                       std::span<const std::string> overrides = {},
                                       int threads = 1);

/// The edges with a probability above one half, against those of the truth.
struct Recovery {
  int true_edges = 0;
  int false_edges = 0;
  int missed_edges = 0;

  /// Each is unset where it would be 0 / 0.
  [[nodiscard]] std::optional<double> precision() const;
  [[nodiscard]] std::optional<double> recall() const;
  [[nodiscard]] std::optional<double> f1() const;
};

/// What one search achieved.
struct Measurement {
  /// Indices into the benchmark's lists.
  std::size_t table = 0;
  std::size_t sampler = 0;
  std::uint64_t seed = 0;
  double budget = 0;

  /// Of the whole search, over all threads.
  double cpu_seconds = 0;
  double seconds = 0;
  bool converged = false;
  StopReason stop_reason = StopReason::tolerance;
  Diagnostics diagnostics{};
  /// Absolute differences from the reference's edge probabilities.
  std::optional<double> max_error{};
  std::optional<double> mean_error{};
  /// Never empty: an enumeration has one at its end, and an unbeaten start one at 0 seconds.
  std::vector<Improvement> improvements{};
  /// By the clock. Unset if the search never reached the best model.
  std::optional<double> seconds_to_best{};
  std::optional<Recovery> recovery{};

  /// The smallest effective sample size, per CPU second.
  [[nodiscard]] std::optional<double> ess_per_second() const;
};

struct BenchmarkResult {
  /// By table, seed, sampler and budget. A search that ends before its time limit is not repeated
  /// with a longer one.
  std::vector<Measurement> measurements{};
  /// For each table that was reached.
  std::vector<Reference> references{};
  std::vector<std::string> warnings{};
  bool interrupted = false;
};

struct BenchmarkProgress {
  double seconds_elapsed = 0;
  double seconds_left = 0;
  /// The search in hand, such as "czech, default, seed 2".
  std::string task{};
};

struct BenchmarkObserver {
  /// Called a few times a second, on the calling thread.
  std::function<void(const BenchmarkProgress&)> on_progress{};
  /// A request drops the search in hand and returns those that were finished.
  std::stop_token stop{};
};

/// Runs one search at a time. CPU time is the whole process's, so keep other threads idle.
[[nodiscard]] BenchmarkResult run_benchmark(const Benchmark& benchmark,
                                            const BenchmarkObserver& observer = {});

}  // namespace primejump
