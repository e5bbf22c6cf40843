#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include <primejump/benchmark/benchmark_report.hpp>
#include <primejump/io/report.hpp>

#include "benchmark/measure.hpp"
#include "benchmark/series.hpp"
#include "benchmark/svg.hpp"
#include "engine/io/support.hpp"

namespace primejump {
namespace {

using Texts = std::vector<std::string>;

class Bench : public testing::Test {
 public:
  Bench() {
    for (const std::string name : {"czech.csv", "rochdale.csv"}) {
      std::filesystem::copy_file(PRIMEJUMP_SOURCE_DIR "/configs/data/" + name, scratch / name);
    }
    scratch.write("five.yaml",
                  "data: {file: czech.csv, variables: [smoke, mental, phys, systol, protein]}\n"
                  "search: {space: decomposable}");
  }

  [[nodiscard]] Benchmark load(const std::string& yaml, const Texts& overrides = {}) const {
    scratch.write("bench.yaml", yaml);
    return load_benchmark(scratch / "bench.yaml", overrides);
  }

  [[nodiscard]] Analysis five(const Texts& overrides = {}) const {
    return Analysis(load_config(scratch / "five.yaml", overrides));
  }

  Scratch scratch;
};

TEST_F(Bench, ErrorsAreThoseOfTheSameSearchesRunByHand) {
  const Result exact = five().search();
  scratch.write("result.json", to_json(five().table(), exact));
  const BenchmarkResult result =
      run_benchmark(load("tables: {a: five.yaml, b: {input: five.yaml, reference: result.json},\n"
                         "         c: {input: five.yaml, reference: run}}\n"
                         "samplers: {pair: {search: {chains: 2}}}\nseeds: [7]\nsteps: [20, 4000]"));
  const Result by_hand = five({"search.chains=2", "search.seed=7", "search.steps=4000"}).search();
  double error = 0;
  for (std::size_t edge = 0; edge < exact.edges.size(); ++edge) {
    error =
        std::max(error, std::abs(by_hand.edges[edge].probability - exact.edges[edge].probability));
    EXPECT_NEAR(result.references[2].edges.at(edge), exact.edges[edge].probability, 0.005);
  }
  ASSERT_EQ(result.measurements.size(), 6);
  EXPECT_EQ(result.references[0].kind, ReferenceKind::enumerate);
  EXPECT_EQ(result.references[2].kind, ReferenceKind::run);
  EXPECT_GT(error, 0);
  for (const Measurement& search : {result.measurements[1], result.measurements[3]}) {
    EXPECT_NEAR(search.max_error.value(), error, 1e-12);
    EXPECT_EQ(search.ess_per_second(), by_hand.diagnostics.min_ess.value() / search.cpu_seconds);
    // The enumeration's best is the one that the chains find.
    EXPECT_EQ(search.seconds_to_best, search.improvements.back().seconds);
    EXPECT_NEAR(search.improvements.back().log_evidence, exact.models[0].evidence.log_evidence,
                1e-6);
  }
}

TEST_F(Bench, LaterSettingsWin) {
  const Benchmark benchmark = load(
      "tables:\n  a: {input: five.yaml, settings: {prior.alpha: 3, search.chains: 3}}\n"
      "  b: {simulate: {variables: 4, space: hierarchical}}\n"
      "settings: {prior.alpha: 2, search.tolerance: 0.1, search.max_order: 2}\n"
      "samplers: {plain: , many: {search.chains: 8, search.max_order: 3}}\nseconds: 1",
      {"search.max_order=4", "steps=50", "seeds=2"});
  const std::vector<Config>& configs = benchmark.tables[0].configs;
  EXPECT_EQ(configs[0].problem.space, Space::decomposable);
  EXPECT_EQ(configs[0].search.tolerance, 0.1);
  EXPECT_EQ(configs[0].conjugate.alpha, 3);
  EXPECT_EQ(configs[0].search.chains, 3);
  EXPECT_EQ(configs[1].search.chains, 8);
  EXPECT_EQ(configs[1].problem.max_order, 4);
  EXPECT_EQ(benchmark.tables[1].configs[0].problem.space, Space::hierarchical);
  EXPECT_EQ(benchmark.unit, Benchmark::Unit::steps);
  EXPECT_EQ(benchmark.seeds, (std::vector<std::uint64_t>{1, 2}));
}

TEST_F(Bench, TheBestModelIsGivenOrFoundForEachPosterior) {
  const BenchmarkResult result = run_benchmark(
      load("tables: {a: five.yaml, b: {input: five.yaml, best_log_evidence: -1},\n"
           "         c: {simulate: {variables: 4, degree: 0}}}\n"
           "samplers: {plain: , other: {prior.alpha: 1e-3}, all: {search.sampler: enumerate}}\n"
           "seeds: 1\nsteps: 2000"));
  ASSERT_EQ(result.measurements.size(), 9);
  for (const Measurement& search : result.measurements) {
    EXPECT_EQ(search.seconds_to_best.has_value(), search.table != 1);
  }
}

TEST_F(Bench, ASearchThatEndsEarlyStandsForLargerBudgets) {
  const BenchmarkResult result =
      run_benchmark(load("tables: {a: five.yaml}\nseeds: 2\nseconds: [100, 200]"));
  ASSERT_EQ(result.measurements.size(), 2);
  EXPECT_EQ(Series(result, 0, 0).within(200).size(), 2);
  EXPECT_EQ(result.measurements[0].max_error, 0);
}

TEST_F(Bench, SavedFilesKeepNamesAsTextAndSpareTheUsersFiles) {
  const Benchmark benchmark = load(
      "tables: {sim: {simulate: {variables: 4, cases: 4000}}}\nsamplers: {'=a<b>&': }\nsteps: 500");
  const BenchmarkResult result = run_benchmark(benchmark);
  EXPECT_EQ(result.measurements[0].recovery.value().f1(), 1);
  EXPECT_EQ(BenchmarkDirectory(benchmark, {}).save(result).directory, scratch / "results/bench");
  for (const std::string name : {"runs", "summary", "improvements"}) {
    std::istringstream lines(scratch.read("results/bench/" + name + ".csv"));
    std::string heading;
    std::string row;
    ASSERT_TRUE(std::getline(lines, heading) && std::getline(lines, row));
    EXPECT_TRUE(row.starts_with(R"("sim","'=a<b>&",)")) << row;
    EXPECT_EQ(std::ranges::count(row, ','), std::ranges::count(heading, ','));
  }
  for (const std::string name : {"error", "ess", "best", "recovery"}) {
    expect_parts(scratch.read("results/bench/sim-" + name + ".svg"), {">=a&#60;b&#62;&#38;<"});
  }
  scratch.write("results/bench/runs.csv", "mine");
  EXPECT_THROW(BenchmarkDirectory(benchmark, OutputFiles::Overwrite::any_analysis), InputError);
}

TEST_F(Bench, AStopBeforeAnySearchLeavesAnEmptyReport) {
  const Benchmark benchmark = load("tables: {a: five.yaml, b: five.yaml}");
  const std::stop_source source;
  source.request_stop();
  const BenchmarkResult result = run_benchmark(benchmark, {.stop = source.get_token()});
  EXPECT_EQ(describe(benchmark, result), "Interrupted after 0 finished runs.\n");
  EXPECT_EQ(BenchmarkDirectory(benchmark, {}).save(result).reason, "");
  expect_parts(scratch.read("results/bench/b-error.svg"), {"Nothing was measured"});
}

TEST_F(Bench, RefusalsGiveThePlaceAndTheRemedy) {
  scratch.write("few.json", R"({"edges": [{"variables": ["phys", "smoke"], "probability": 1}]})");
  scratch.write("other.json", R"({"space": "graphical", "edges": []})");
  const std::string table = "tables: {a: five.yaml}\n";
  const std::vector<std::pair<std::string, Texts>> cases{
      {"", {"bench.yaml: tables:"}},
      {table + "sedes: 2", {"bench.yaml:2: sedes:", "'seeds'"}},
      {table + "seeds: [1, 1]", {":2: seeds:", "different"}},
      {table + "seconds: [2, 1]", {":2: seconds:", "increasing"}},
      {table + "seconds: 1\nsteps: 9", {":3: steps:", "'seconds'"}},
      {table + "samplers:\n  x: {search.chain: 2}", {":3: search.chain:", "'chains'"}},
      {table + "samplers:\n  x: {search.chains: 0}", {"bench.yaml:3: search.chains:"}},
      {table + "samplers:\n  x: {search.seed: 2}", {":3: search.seed:", "'seeds'"}},
      {table + "samplers:\n  x: {data.missing: drop}", {":3: data.missing:", "share"}},
      {"tables: {a/b: five.yaml}", {":1: tables.a/b:", "letters"}},
      {"tables: {a: lost.csv}", {"tables.a:", "lost.csv"}},
      {"tables: {a: {reference: run}}", {"tables.a:", "input:"}},
      {"tables: {a: {simulate: {cases: 0}}}", {":1: tables.a.simulate.cases:"}},
      {"tables: {a: {input: five.yaml, reference: enumerat}}", {"'enumerate'"}},
      {"tables: {a: {input: rochdale.csv, reference: enumerate}}", {"too large"}},
      {"tables: {a: {input: five.yaml, reference: czech.csv}}", {"reference:", "line 1"}},
      {"tables: {a: {input: five.yaml, reference: few.json}}", {"1 of the table's 10 pairs"}},
      {"tables: {a: {input: five.yaml, reference: other.json}}", {"graphical", "decomposable"}}};
  for (const auto& [yaml, parts] : cases) {
    try {
      ADD_FAILURE() << load(yaml).tables.size() << " tables from " << yaml;
    } catch (const InputError& error) {
      expect_parts(error.what(), parts);
    }
  }
}

TEST(Measure, CountsRecoveredEdgesAndAveragesErrors) {
  Result result;
  result.edges = {{.variables = {0, 1}, .probability = 0.9},
                  {.variables = {0, 2}, .probability = 0.6},
                  {.variables = {0, 3}, .probability = 0.5},
                  {.variables = {1, 2}, .probability = 0.2}};
  const Measurement found =
      measure(result, {.edges = {1, 0.3, 0.5, 0.2}}, Model(4, {{0, 1}, {0, 3}, {1, 2}}).graph());
  EXPECT_DOUBLE_EQ(found.max_error.value(), 0.3);
  EXPECT_DOUBLE_EQ(found.mean_error.value(), 0.1);
  EXPECT_EQ(found.recovery.value().precision(), 1.0 / 2);
  EXPECT_EQ(found.recovery.value().recall(), 1.0 / 3);
  EXPECT_EQ(found.recovery.value().f1(), 0.4);
  EXPECT_EQ(Recovery().f1(), std::nullopt);
}

TEST(Svg, PointsLieOnTheTicksOfTheirValues) {
  const std::string svg =
      to_svg({.title = "t",
              .subtitle = "",
              .x_label = "x",
              .y_label = "y",
              .groups = {{.name = "a", .line = {{0.1, 1}, {1, 0.01}, {10, 1e-4}, {10, 0}}}}});
  expect_parts(
      svg, {"d='M90.0,70.0 L345.0,240.0 L600.0,410.0 L600.0,410.0 '",
            "x='345.0' y='430.0' text-anchor='middle'>1<", "y='244.0' text-anchor='end'>0.01<"});
}

}  // namespace
}  // namespace primejump
