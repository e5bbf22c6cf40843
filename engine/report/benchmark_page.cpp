#include <cstddef>

#include <primejump/report/html.hpp>
#include <primejump/version.hpp>

#include "benchmark/plots.hpp"
#include "benchmark/tables.hpp"
#include "io/json_document.hpp"
#include "report/page.hpp"

namespace primejump {
namespace {

Json table_json(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t index) {
  const BenchmarkTable& table = benchmark.tables[index];
  Json record;
  record["name"] = table.name;
  record["n"] = table.analysis.table().total();
  record["variables"] = table.analysis.table().variable_count();
  record["reference"] = describe(result.references[index]);
  record["samplers"] = summary_json(benchmark, result, index);
  for (const Plot& plot : plots_of(table)) {
    record["plots"].push_back(
        {{"kind", plot.kind}, {"svg", to_svg(plot.chart(benchmark, result, index))}});
  }
  return record;
}

}  // namespace

std::string to_html(const Benchmark& benchmark, const BenchmarkResult& result) {
  Json tables = Json::array();
  for (std::size_t index = 0; index < result.references.size(); ++index) {
    tables.push_back(table_json(benchmark, result, index));
  }
  Document contents;
  contents.add("kind", "benchmark");
  contents.add("version", version());
  contents.add("seeds", benchmark.seeds.size());
  contents.add("budgets", benchmark.budgets);
  contents.add("unit", benchmark.unit == Benchmark::Unit::steps ? "steps" : "seconds");
  contents.add("tables", tables);
  contents.add("warnings", result.warnings);
  contents.add("interrupted", result.interrupted);
  return page_with(contents.finish());
}

}  // namespace primejump
