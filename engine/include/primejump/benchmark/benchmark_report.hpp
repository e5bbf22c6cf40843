#pragma once

#include <string>

#include <primejump/benchmark/benchmark.hpp>
#include <primejump/io/output_files.hpp>

namespace primejump {

/// A line for each table and sampler, for a terminal.
[[nodiscard]] std::string describe(const Benchmark& benchmark, const BenchmarkResult& result);

/// Where a benchmark's CSV files and plots go.
class BenchmarkDirectory {
 public:
  /// Throws InputError unless the results could be saved. Construct it before the benchmark runs.
  /// It keeps a reference to the benchmark.
  BenchmarkDirectory(const Benchmark& benchmark, OutputFiles::Overwrite overwrite);

  /// See OutputFiles::save.
  [[nodiscard]] OutputFiles::Saved save(const BenchmarkResult& result) const;

 private:
  const Benchmark& benchmark_;
  OutputFiles files_;
};

}  // namespace primejump
