#pragma once

#include <filesystem>
#include <string>

#include <primejump/benchmark/benchmark.hpp>
#include <primejump/conditional/conditional.hpp>
#include <primejump/io/output_files.hpp>

namespace primejump {

// Each gives a whole page, which works offline. The config and the table are those of the Analysis
// that gave the result.

[[nodiscard]] std::string to_html(const Config& config, const Table& table, const Result& result);
[[nodiscard]] std::string to_html(const Config& config, const Table& table,
                                  const ConditionalResult& result);
[[nodiscard]] std::string to_html(const Benchmark& benchmark, const BenchmarkResult& result);

/// Where the report of a conditional search goes, with its JSON and its trees of strata.
class ConditionalDirectory {
 public:
  /// Throws InputError unless the results could be saved. Construct it before the search. It keeps
  /// a reference to the analysis.
  ConditionalDirectory(const Analysis& analysis, std::filesystem::path directory,
                       OutputFiles::Overwrite overwrite);

  /// See OutputFiles::save.
  [[nodiscard]] OutputFiles::Saved save(const ConditionalResult& result) const;

 private:
  const Analysis& analysis_;
  OutputFiles files_;
};

}  // namespace primejump
