#include "benchmark/plots.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "benchmark/series.hpp"
#include "benchmark/tables.hpp"

namespace primejump {
namespace {

void add_point(Chart::Line& line, const Searches& searches, const Figure& figure) {
  const auto x = median(searches, &Measurement::cpu_seconds);
  const auto y = median(searches, figure);
  if (x && y && (line.empty() || line.back() != Chart::Point{*x, *y})) {
    line.push_back({*x, *y});
  }
}

Chart against_cpu_time(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table,
                       std::string_view title, std::string y_label, const Figure& figure) {
  Chart chart{.title = fmt::format("{}: {}", benchmark.tables[table].name, title),
              .subtitle = "Thin lines are seeds, thick ones medians.",
              .x_label = "CPU seconds",
              .y_label = std::move(y_label)};
  for (std::size_t sampler = 0; sampler < benchmark.samplers.size(); ++sampler) {
    const Series series(result, table, sampler);
    Chart::Group group{.name = benchmark.samplers[sampler]};
    for (const double budget : benchmark.budgets) {
      add_point(group.line, series.within(budget), figure);
    }
    for (const Searches& searches : series.by_seed()) {
      Chart::Line& line = group.details.emplace_back();
      for (const Measurement* search : searches) {
        add_point(line, {search}, figure);
      }
    }
    chart.groups.push_back(std::move(group));
  }
  return chart;
}

// From the first score of any seed to the end of the longest search.
Chart::Line share_at_best(const Searches& searches) {
  std::vector<double> times;
  std::vector<double> hits;
  for (const Measurement* search : searches) {
    times.push_back(search->seconds);
    times.push_back(search->improvements.front().seconds);
    if (search->seconds_to_best) {
      hits.push_back(*search->seconds_to_best);
    }
  }
  if (times.empty()) {
    return {};
  }
  std::ranges::sort(hits);
  Chart::Line line{{std::ranges::min(times), 0}};
  for (double count = 0; const double seconds : hits) {
    line.push_back({seconds, ++count / static_cast<double>(searches.size())});
  }
  line.push_back({std::ranges::max(times), line.back().y});
  return line;
}

Chart error_chart(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table) {
  Chart chart = against_cpu_time(benchmark, result, table, "edge error",
                                 "Largest error of an edge probability", &Measurement::max_error);
  if (table < result.references.size()) {
    chart.subtitle += fmt::format(" {}", describe(result.references[table]));
  }
  return chart;
}

Chart ess_chart(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table) {
  return against_cpu_time(benchmark, result, table, "sampling efficiency",
                          "Smallest effective sample size per CPU second",
                          &Measurement::ess_per_second);
}

Chart recovery_chart(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table) {
  Chart chart = against_cpu_time(benchmark, result, table, "recovery of the true graph",
                                 "F1 of the edges above one half", of_recovery(&Recovery::f1));
  chart.y_scale = Chart::Scale::zero_to_one;
  return chart;
}

Chart best_chart(const Benchmark& benchmark, const BenchmarkResult& result, std::size_t table) {
  const auto& known = benchmark.tables[table].best_log_evidence;
  Chart chart{.title = benchmark.tables[table].name + ": time to the best model",
              .subtitle = known ? fmt::format("A log evidence of {} or more.", *known)
                                : "The best model that any search found.",
              .x_label = "Seconds",
              .y_label = "Share of seeds that have reached it",
              .y_scale = Chart::Scale::zero_to_one,
              .as_steps = true};
  for (std::size_t sampler = 0; sampler < benchmark.samplers.size(); ++sampler) {
    const Searches searches = Series(result, table, sampler).longest();
    chart.groups.push_back({.name = benchmark.samplers[sampler], .line = share_at_best(searches)});
  }
  return chart;
}

}  // namespace

std::vector<Plot> plots_of(const BenchmarkTable& table) {
  std::vector<Plot> plots;
  if (table.reference.kind != ReferenceKind::none) {
    plots.push_back({"error", error_chart});
  }
  plots.push_back({"ess", ess_chart});
  plots.push_back({"best", best_chart});
  if (table.truth) {
    plots.push_back({"recovery", recovery_chart});
  }
  return plots;
}

}  // namespace primejump
