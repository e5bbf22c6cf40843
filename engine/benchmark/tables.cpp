#include "benchmark/tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <primejump/benchmark/benchmark_report.hpp>

#include "benchmark/series.hpp"
#include "io/csv_cells.hpp"
#include "io/names.hpp"
#include "text.hpp"

namespace primejump {
namespace {

struct Column {
  std::string_view name;
  Figure figure;
};

// The figures of a search, whose medians make the summary.
std::vector<Column> figures() {
  return {
      {"cpu_seconds", &Measurement::cpu_seconds},
      {"seconds", &Measurement::seconds},
      {"steps", [](const Measurement& one) { return static_cast<double>(one.diagnostics.steps); }},
      {"max_error", &Measurement::max_error},
      {"mean_error", &Measurement::mean_error},
      {"max_se", [](const Measurement& one) { return one.diagnostics.max_se; }},
      {"max_rhat", [](const Measurement& one) { return one.diagnostics.max_rhat; }},
      {"min_ess", [](const Measurement& one) { return one.diagnostics.min_ess; }},
      {"ess_per_second", &Measurement::ess_per_second},
      {"best_log_evidence",
       [](const Measurement& one) { return one.improvements.back().log_evidence; }},
      {"seconds_to_best",
       // A search that never got there counts as the slowest.
       [](const Measurement& one) {
         return one.seconds_to_best.value_or(std::numeric_limits<double>::infinity());
       }},
      {"precision", of_recovery(&Recovery::precision)},
      {"recall", of_recovery(&Recovery::recall)},
      {"f1", of_recovery(&Recovery::f1)},
      {"false_edges", of_recovery(&Recovery::false_edges)},
      {"missed_edges", of_recovery(&Recovery::missed_edges)}};
}

std::string figure_headings() {
  std::string headings;
  for (const Column& column : figures()) {
    headings += fmt::format(",{}", column.name);
  }
  return headings + '\n';
}

std::string figure_cells(const Searches& searches) {
  std::string cells;
  for (const Column& column : figures()) {
    cells += fmt::format(",{}", number_cell(median(searches, column.figure)));
  }
  return cells + '\n';
}

std::string name_cells(const Benchmark& benchmark, const Measurement& search) {
  return fmt::format("{},{}", text_cell(benchmark.tables[search.table].name),
                     text_cell(benchmark.samplers[search.sampler]));
}

std::string search_headings(const Benchmark& benchmark) {
  return fmt::format("table,sampler,seed,budget_{}",
                     benchmark.unit == Benchmark::Unit::steps ? "steps" : "seconds");
}

std::string search_cells(const Benchmark& benchmark, const Measurement& search) {
  return fmt::format("{},{},{}", name_cells(benchmark, search), search.seed, search.budget);
}

// The longest searches of each sampler that has run on the table.
std::vector<Searches> summary_rows(const Benchmark& benchmark, const BenchmarkResult& result,
                                   std::size_t table) {
  std::vector<Searches> rows(benchmark.samplers.size());
  for (std::size_t sampler = 0; sampler < rows.size(); ++sampler) {
    rows[sampler] = Series(result, table, sampler).longest();
  }
  std::erase(rows, Searches{});
  return rows;
}

auto converged_count(const Searches& searches) {
  return std::ranges::count(searches, true, &Measurement::converged);
}

auto best_count(const Searches& searches) {
  return std::ranges::count_if(
      searches, [](const Measurement* search) { return search->seconds_to_best.has_value(); });
}

std::string shown(const Searches& searches, std::string_view name) {
  const std::vector<Column> columns = figures();
  const auto value = median(searches, std::ranges::find(columns, name, &Column::name)->figure);
  if (!value || !std::isfinite(*value)) {
    return "-";
  }
  return *value >= 100 ? with_commas(std::round(*value)) : fmt::format("{:.2g}", *value);
}

}  // namespace

std::string describe(const Reference& reference) {
  if (reference.edges.empty()) {
    return "";
  }
  const double error = reference.largest_se.value_or(0);
  return fmt::format("Errors are against {}{}.", reference.description,
                     error > 0 ? fmt::format(" (largest SE {:.2g})", error) : "");
}

std::string runs_csv(const Benchmark& benchmark, const BenchmarkResult& result) {
  std::string csv = search_headings(benchmark) + ",converged,stop_reason" + figure_headings();
  for (const Measurement& search : result.measurements) {
    csv += fmt::format("{},{:d},{}{}", search_cells(benchmark, search), search.converged,
                       name_of(search.stop_reason), figure_cells({&search}));
  }
  return csv;
}

std::string improvements_csv(const Benchmark& benchmark, const BenchmarkResult& result) {
  std::string csv = search_headings(benchmark) + ",seconds,log_evidence,log_posterior\n";
  for (const Measurement& search : result.measurements) {
    const std::string lead = search_cells(benchmark, search);
    for (const Improvement& step : search.improvements) {
      csv += fmt::format("{},{},{},{}\n", lead, number_cell(step.seconds),
                         number_cell(step.log_evidence), number_cell(step.log_posterior));
    }
  }
  return csv;
}

std::string summary_csv(const Benchmark& benchmark, const BenchmarkResult& result) {
  std::string csv =
      "table,sampler,reference,reference_se,seeds,converged,reached_best" + figure_headings();
  for (std::size_t table = 0; table < result.references.size(); ++table) {
    const Reference& reference = result.references[table];
    for (const Searches& row : summary_rows(benchmark, result, table)) {
      csv += fmt::format("{},{},{},{},{},{}{}", name_cells(benchmark, *row.front()),
                         text_cell(reference.description), number_cell(reference.largest_se),
                         row.size(), converged_count(row), best_count(row), figure_cells(row));
    }
  }
  return csv;
}

Json summary_json(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table) {
  Json rows = Json::array();
  for (const Searches& searches : summary_rows(benchmark, result, table)) {
    Json& row = rows.emplace_back();
    row["sampler"] = benchmark.samplers[searches.front()->sampler];
    row["seeds"] = searches.size();
    row["converged"] = converged_count(searches);
    row["reached_best"] = best_count(searches);
    for (const Column& column : figures()) {
      row[std::string(column.name)] = or_null(median(searches, column.figure));
    }
  }
  return rows;
}

std::string describe(const Benchmark& benchmark, const BenchmarkResult& result) {
  std::string text;
  for (std::size_t table = 0; table < result.references.size(); ++table) {
    std::vector<std::vector<std::string>> rows{{"Sampler", "Converged", "CPU s", "Edge error",
                                                "ESS/s", "Found best", "After s", "F1", "False"}};
    for (const Searches& row : summary_rows(benchmark, result, table)) {
      rows.push_back({shorten(benchmark.samplers[row.front()->sampler], 20),
                      fmt::format("{}/{}", converged_count(row), row.size()),
                      shown(row, "cpu_seconds"), shown(row, "max_error"),
                      shown(row, "ess_per_second"),
                      fmt::format("{}/{}", best_count(row), row.size()),
                      shown(row, "seconds_to_best"), shown(row, "f1"), shown(row, "false_edges")});
    }
    if (!benchmark.tables[table].truth) {
      std::ranges::for_each(rows, [](auto& row) { row.resize(row.size() - 2); });
    }
    if (rows.size() > 1) {
      text += wrap(trim(fmt::format("{}. {}", benchmark.tables[table].name,
                                    describe(result.references[table]))),
                   2);
      text += align_columns(rows, "<>>>>>>>>") + '\n';
    }
  }
  text += result.measurements.empty() ? "" : "Medians over the seeds, at the largest budget.\n";
  if (result.interrupted) {
    text += fmt::format("Interrupted after {}.\n",
                        counted(static_cast<double>(result.measurements.size()), "finished run"));
  }
  return text;
}

}  // namespace primejump
