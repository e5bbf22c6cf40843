#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include <primejump/benchmark/benchmark_report.hpp>
#include <primejump/report/html.hpp>

#include "benchmark/plots.hpp"
#include "benchmark/tables.hpp"

namespace primejump {
namespace {

struct Output {
  std::string name;
  std::function<std::string(const Benchmark&, const BenchmarkResult&)> contents;
};

std::vector<Output> outputs_of(const Benchmark& benchmark) {
  std::vector<Output> outputs;
  for (std::size_t index = 0; index < benchmark.tables.size(); ++index) {
    const BenchmarkTable& table = benchmark.tables[index];
    for (const Plot& plot : plots_of(table)) {
      outputs.push_back({fmt::format("{}-{}.svg", table.name, plot.kind),
                         [plot, index](const Benchmark& whole, const BenchmarkResult& result) {
                           return to_svg(plot.chart(whole, result, index));
                         }});
    }
  }
  outputs.push_back({"report.html", [](const Benchmark& whole, const BenchmarkResult& result) {
                       return to_html(whole, result);
                     }});
  outputs.push_back({"improvements.csv", improvements_csv});
  outputs.push_back({"runs.csv", runs_csv});
  outputs.push_back({"summary.csv", summary_csv});
  return outputs;
}

std::vector<std::string> file_names(const Benchmark& benchmark) {
  const std::vector<Output> outputs = outputs_of(benchmark);
  std::vector<std::string> names(outputs.size());
  std::ranges::transform(outputs, names.begin(), &Output::name);
  return names;
}

}  // namespace

BenchmarkDirectory::BenchmarkDirectory(const Benchmark& benchmark, OutputFiles::Overwrite overwrite)
    : benchmark_(benchmark),
      files_(benchmark.output_directory, file_names(benchmark), benchmark.fingerprint, overwrite) {}

OutputFiles::Saved BenchmarkDirectory::save(const BenchmarkResult& result) const {
  std::vector<std::string> contents;
  for (const Output& output : outputs_of(benchmark_)) {
    contents.push_back(output.contents(benchmark_, result));
  }
  return files_.save(contents, result.interrupted);
}

}  // namespace primejump
