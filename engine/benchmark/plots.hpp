#pragma once

#include <cstddef>

#include <primejump/benchmark/benchmark.hpp>

#include "benchmark/svg.hpp"

namespace primejump {

// Each compares the samplers on one table.

[[nodiscard]] Chart error_chart(const Benchmark& benchmark, const BenchmarkResult& result,
                                std::size_t table);
[[nodiscard]] Chart ess_chart(const Benchmark& benchmark, const BenchmarkResult& result,
                              std::size_t table);
[[nodiscard]] Chart best_chart(const Benchmark& benchmark, const BenchmarkResult& result,
                               std::size_t table);
[[nodiscard]] Chart recovery_chart(const Benchmark& benchmark, const BenchmarkResult& result,
                                   std::size_t table);

}  // namespace primejump
