#pragma once

#include <cstddef>
#include <vector>

#include <primejump/benchmark/benchmark.hpp>

#include "benchmark/svg.hpp"

namespace primejump {

/// Compares the samplers on one table.
struct Plot {
  /// The end of its file's name.
  const char* kind;
  Chart (*chart)(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table);
};

[[nodiscard]] std::vector<Plot> plots_of(const BenchmarkTable& table);

}  // namespace primejump
