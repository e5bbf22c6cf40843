// What a reader sees, in headless Chromium.

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/io/support.hpp"
#include "engine/report/browser.hpp"
#include "engine/report/support.hpp"

namespace primejump {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

void expect_sound_figure(const json& figure) {
  EXPECT_EQ(figure["parses"], true);
  EXPECT_EQ(figure["has_bad_number"], false);
  EXPECT_EQ(figure["foreign_elements"], 0);
  EXPECT_EQ(figure["clipped_labels"], 0);
}

void expect_sound(const json& page) {
  EXPECT_EQ(page["scripts"], 3);
  EXPECT_EQ(page["foreign_elements"], 0);
  EXPECT_EQ(page["requests"], 0);
  EXPECT_EQ(page["overflows"], false);
  EXPECT_THAT(page["footer"].get<std::string>(), HasSubstr("Permission to use, copy"));
  EXPECT_THAT(page["sections"].dump(), Not(ContainsRegex("undefined|NaN|null|\\[object")));
  for (const auto& [name, figure] : page["figures"].items()) {
    SCOPED_TRACE(name);
    expect_sound_figure(figure);
  }
}

class Page : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_browser()) {
      GTEST_SKIP() << "This build has no Chromium.";
    }
  }

  static json open(const Texts& pages) {
    json found = browse(pages);
    for (const json& page : found) {
      SCOPED_TRACE(page["title"].get<std::string>());
      expect_sound(page);
    }
    return found;
  }

  static std::string text(const json& page, const char* section) {
    return page.at("sections").at(section).get<std::string>();
  }

  static std::string conditional_page(const Analysis& analysis) {
    return to_html(analysis.config(), analysis.table(), search_conditionally(analysis));
  }

  [[nodiscard]] std::string benchmark_page(const std::string& samplers) const {
    scratch.write("bench.yaml",
                  "tables: {small: {simulate: {variables: 4}}}\nseeds: 2\nsteps: [200, 2000]\n"
                  "samplers: " +
                      samplers);
    const Benchmark benchmark = load_benchmark(scratch / "bench.yaml");
    return to_html(benchmark, run_benchmark(benchmark));
  }

 public:
  Scratch scratch;
};

TEST_F(Page, SaysWhatARunFound) {
  const Analysis wide = wide_analysis(100);
  const Result result = wide.search();
  const json pages = open({page_of(Analysis(example_config(
                               "czech.csv", {"search.sampler=collapsed", "prior.alpha=[1, 32]"}))),
                           to_html(wide.config(), wide.table(), result)});

  const json& czech = pages[0];
  EXPECT_EQ(czech["order"].get<Texts>(),
            (Texts{"conclusion", "graph", "inclusion", "models", "effects", "traces", "sensitivity",
                   "fit", "data", "methods"}));
  expect_parts(text(czech, "conclusion"), {"Of 15 pairs", "Converged", "mental – phys"});
  expect_parts(text(czech, "models"), {"[smoke, mental, phys, protein]", "Separators: [protein]"});
  expect_parts(text(czech, "methods"), {"1,841 cases", "graphical", "Liu and Massam", "4 chains",
                                        "Laplace", "equally probable", "prior weight of 32"});
  EXPECT_EQ(czech["figures"].size(), 8);
  EXPECT_EQ(czech["figures"]["evidence-graph.svg"]["lines"].size(), 15);

  const json& graph = pages[1]["figures"]["evidence-graph.svg"];
  EXPECT_EQ(graph["lines"].size(), std::ranges::count_if(result.edges, [](const Inclusion& edge) {
              return edge.probability > 0.1;
            }));
  EXPECT_GT(graph["lines"].size(), 50);
  EXPECT_EQ(graph["overlapping_labels"], 0);
  EXPECT_THAT(pages[1]["figures"]["heat-map.svg"]["texts"].get<Texts>(), Contains("x100").Times(2));
  expect_parts(text(pages[1], "conclusion"), {"provisional", "Not converged", "4,950 pairs"});
  expect_parts(text(pages[1], "methods"), {"closed form", "Beta(1, 3)", "did not meet"});
}

TEST_F(Page, MethodsFollowTheAnalysis) {
  scratch.write("lists.csv",
                "A,B,C,count\n1,0,0,60\n0,1,0,49\n0,0,1,247\n1,1,0,4\n1,0,1,112\n"
                "0,1,1,142\n1,1,1,12\n");
  scratch.write("gaps.csv", "a,b,count\n0,0,30\n0,1,10\n1,0,12\n1,1,35\n1,NA,7\n");
  const auto run = [&](const char* file, const Texts& overrides) {
    return page_of(Analysis(load_config(scratch / file, overrides)));
  };
  const json pages =
      open({page_of(Analysis(example_config(
                "titanic.csv", {"search.space=hierarchical", "search.forbid=[[Sex, Age]]",
                                "data.structural_zeros=[{Class: Crew, Age: Child}]"}))),
            page_of(Analysis(example_config("titanic.csv", {"search.score=pseudo"}))),
            run("gaps.csv", {"search.steps=4000"}),
            run("lists.csv", {"data.unobserved={A: 0, B: 0, C: 0}", "search.steps=8000"}),
            conditional_page(Analysis(example_config(
                "titanic.csv", {"conditional.sets=[[Class]]", "search.verify=false"}))),
            benchmark_page("{one: {}, pair: {search.chains: 2}}")});

  expect_parts(text(pages[0], "methods"), {"hierarchical", "No model included [Sex, Age]",
                                           "structural zeros", "possible cells", "enumerating"});
  EXPECT_THAT(text(pages[1], "methods"), HasSubstr("pseudo-likelihood"));
  EXPECT_THAT(text(pages[1], "methods"), Not(ContainsRegex("Liu|Laplace")));
  expect_parts(text(pages[2], "methods"), {"7 incomplete cases", "missing at random"});
  EXPECT_THAT(text(pages[2], "models"), Not(HasSubstr("Log evidence")));
  expect_parts(text(pages[3], "methods"), {"reversible-jump", "1/N", "lists was excluded"});
  expect_parts(text(pages[3], "conclusion"), {"population is estimated", "626 were observed"});
  EXPECT_TRUE(pages[3]["figures"].contains("population.svg"));
  expect_parts(text(pages[4], "conclusion"),
               {"[Age, Survived] is present at {Class = 2nd}, and absent at {Class = 3rd}"});
  expect_parts(text(pages[4], "methods"), {"Following Kim", "by [Class]"});
  expect_parts(text(pages[5], "methods"), {"“one” and “pair”", "2 seeds", "200 and 2,000 steps"});
  EXPECT_EQ(pages[5]["figures"].size(), 4);
}

TEST_F(Page, NamesStayText) {
  const Texts names{"</script><b>x",
                    "<!--<script>",
                    "\"'&amp;]]>",
                    "__proto__",
                    "a\u202Eb\x01\n",
                    "\u05D0\u05D1\u05D2",
                    std::string(3000, 'w') + "end"};
  const Texts shown{names[0],
                    names[1],
                    names[2],
                    names[3],
                    R"(a\u202eb\u0001\u000a)",
                    "\u2068\u05D0\u05D1\u05D2\u2069"};
  TableShape shape = even_shape(names, {2}, 3000);
  for (Variable& variable : shape.variables) {
    variable.levels = {"<img src=x>", "{{contents}}$&"};
  }
  const Analysis analysis(
      example_config("czech.csv",
                     {"search.space=decomposable", "search.steps=4000", "prior.alpha=[1, 3000]"}),
      simulate(shape).table);
  const json pages = open({page_of(analysis), conditional_page(analysis),
                           benchmark_page(fmt::format("{{'{}': {{}}}}", names[0]))});

  for (const std::string& name : shown) {
    EXPECT_THAT(text(pages[0], "data"), HasSubstr(name));
    EXPECT_THAT(pages[0]["figures"]["evidence-graph.svg"]["texts"].get<Texts>(), Contains(name));
    EXPECT_THAT(pages[0]["figures"]["heat-map.svg"]["texts"].get<Texts>(), Contains(name));
    EXPECT_THAT(pages[1]["figures"]["best-model.svg"]["texts"].get<Texts>(), Contains(name));
  }
  expect_parts(text(pages[0], "effects"), {"<img src=x>", "{{contents}}$&", "www…www", "wend"});
  EXPECT_THAT(pages[2]["figures"]["table-1-ess.svg"]["texts"].get<Texts>(), Contains(names[0]));
}

}  // namespace
}  // namespace primejump
