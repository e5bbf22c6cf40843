// What a page carries, which needs no browser.

#include <algorithm>
#include <cstddef>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <primejump/io/output_directory.hpp>

#include "engine/io/support.hpp"
#include "engine/report/support.hpp"

namespace primejump {
namespace {

nlohmann::json contents_of(const std::string& page) {
  const std::size_t start = page.find('{', page.find("<script id=\"contents\""));
  return nlohmann::json::parse(page.substr(start, page.find('<', start) - start));
}

TEST(Report, FitIsThatOfLoglin) {
  // R: loglin(Titanic, list(1, 2, 3, 4), fit = TRUE)
  const auto fit =
      contents_of(page_of(Analysis(example_config("titanic.csv", {"search.max_order=1"}))))["fit"];
  EXPECT_NEAR(fit["deviance"].get<double>(), 1243.663, 0.001);
  EXPECT_EQ(fit["df"], 25);
  ASSERT_EQ(fit["cells"].size(), 32);
  double squares = 0;
  for (const auto& cell : fit["cells"]) {
    squares += cell["deviance_residual"].get<double>() * cell["deviance_residual"].get<double>();
  }
  EXPECT_NEAR(squares, 1243.663, 0.001);
  EXPECT_EQ(fit["cells"][0]["observed"], 140);
}

TEST(Report, OneSeedGivesOnePageAtAnyNumberOfThreads) {
  Config config = example_config("czech.csv", {"search.sampler=collapsed", "search.steps=2000"});
  config.search.threads = 1;
  const std::string page = page_of(Analysis(config));
  config.search.threads = 4;
  EXPECT_TRUE(page == page_of(Analysis(config)));
}

TEST(Report, ManyEdgesAreCountedInFullButListedInPart) {
  constexpr int variables = 300;
  const Table table = simulate(even_shape(numbered_names(variables), {2}, 20)).table;
  Result result;
  result.variable_names = table.variable_names();
  result.models.push_back({.model = Model(variables), .probability = 1});
  for (int first = 0; first < variables; ++first) {
    for (int second = first + 1; second < variables; ++second) {
      const double probability = second - first <= 20 ? 0.2 : 0.02;
      result.edges.push_back(
          {.variables = {first, second}, .probability = second == first + 1 ? 0.95 : probability});
    }
  }
  const std::string page = to_html({}, table, result);
  EXPECT_LT(page.size(), 1'000'000);
  const auto contents = contents_of(page);
  EXPECT_EQ(contents["tally"]["present"], 299);
  EXPECT_EQ(contents["tally"]["undecided"], 5491);
  EXPECT_EQ(contents["tally"]["absent"], 39060);
  const auto& edges = contents["result"]["edges"];
  EXPECT_EQ(edges[298]["probability"], 0.95);
  EXPECT_EQ(edges.back()["probability"], 0.2);
  EXPECT_TRUE(contents["fit"].is_null());
}

TEST(Report, IsSavedByARunAndByAConditionalSearch) {
  const Scratch scratch;
  Config config =
      example_config("titanic.csv", {"conditional.sets=[[Class]]", "search.verify=false"});
  config.output_directory = scratch / "run";
  const Analysis analysis(config);
  constexpr auto same = OutputFiles::Overwrite::same_analysis;
  static_cast<void>(
      OutputDirectory(analysis.config(), analysis.table(), same).save(analysis.search()));
  EXPECT_EQ(contents_of(scratch.read("run/report.html"))["kind"], "run");

  EXPECT_THROW(ConditionalDirectory(analysis, scratch / "run", same), InputError);
  static_cast<void>(ConditionalDirectory(analysis, scratch / "strata", same)
                        .save(search_conditionally(analysis)));
  EXPECT_EQ(contents_of(scratch.read("strata/report.html"))["kind"], "conditional");
  config.search.conditional.sets = {{"Sex"}};
  EXPECT_THROW(ConditionalDirectory(Analysis(config), scratch / "strata", same), InputError);
}

}  // namespace
}  // namespace primejump
