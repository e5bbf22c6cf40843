#pragma once

#include <cstddef>
#include <string>

#include <primejump/benchmark/benchmark.hpp>

#include "io/json_document.hpp"

namespace primejump {

/// A sentence, or nothing where there is no reference.
[[nodiscard]] std::string describe(const Reference& reference);

/// A row for each search.
[[nodiscard]] std::string runs_csv(const Benchmark& benchmark, const BenchmarkResult& result);
/// A row for each time that a search improved on its best model.
[[nodiscard]] std::string improvements_csv(const Benchmark& benchmark,
                                           const BenchmarkResult& result);
/// A row for each table and sampler.
[[nodiscard]] std::string summary_csv(const Benchmark& benchmark, const BenchmarkResult& result);
/// The same for one table.
[[nodiscard]] Json summary_json(const Benchmark& benchmark, const BenchmarkResult& result,
                                std::size_t table);

}  // namespace primejump
