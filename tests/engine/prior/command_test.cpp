#include <sys/wait.h>

#include <cmath>
#include <cstdlib>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <primejump/io/analysis.hpp>
#include <primejump/io/output_directory.hpp>

#include "engine/prior/support.hpp"

namespace primejump {
namespace {

using Json = nlohmann::json;

class PriorCommand : public testing::Test {
 public:
  PriorCommand() {
    scratch.write("data.csv",
                  "a,b,c,n\nno,1-2,x,9\nno,3,x,2\nyes,1-2,x,4\nyes,3,x,7\nno,3,y,1\nyes,3,z,3\n");
  }

  void configure(const std::string& prior) const {
    scratch.write("c.yaml", fmt::format("data: {{file: data.csv}}\nprior: {{{}}}\n", prior));
  }
  [[nodiscard]] Analysis analysis(const std::string& file = "c.yaml") const {
    return Analysis(load_config(scratch / file));
  }
  [[nodiscard]] double evidence(const std::string& file = "c.yaml") const {
    return analysis(file).score(std::vector<std::string>{"[a,b]"}).models[0].evidence.log_evidence;
  }
  // What it wrote to both streams.
  std::string run(int status, const std::string& words) const {
    const std::string line = fmt::format("cd '{}' && '{}' {} --quiet >said 2>&1",
                                         (scratch / "").string(), PRIMEJUMP_PROGRAM, words);
    // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): one thread, fixed words
    const int outcome = std::system(line.c_str());
    EXPECT_EQ(WEXITSTATUS(outcome), status) << scratch.read("said");
    return scratch.read("said");
  }

  Scratch scratch;
};

TEST_F(PriorCommand, AnExpertsTableGivesTheDirichletEvidence) {
  scratch.write("t.csv", "b,a,weight\n3,yes,0.4\n3,no,0.1\n1-2,yes,0.2\n1-2,no,0.3\n");
  configure("alpha: 10, table: t.csv");
  const auto dirichlet = [](const std::vector<std::pair<double, int>>& cells) {
    double sum = 0;
    int seen = 0;
    for (const auto& [prior, count] : cells) {
      for (int one = 0; one < count; ++one) {
        sum += std::log((prior + one) / (10 + seen++));
      }
    }
    return sum;
  };
  EXPECT_NEAR(evidence(),
              dirichlet({{3, 9}, {1, 3}, {2, 4}, {4, 10}}) +
                  dirichlet({{10.0 / 3, 22}, {10.0 / 3, 1}, {10.0 / 3, 3}}),
              1e-9);
}

TEST_F(PriorCommand, TheResolvedConfigRepeatsEveryKindOfPrior) {
  scratch.write("t.csv", "c,n\nx,1\ny,2\nz,3\n");
  for (const char* prior :
       {"table: t.csv, parameters: [{of: [a, b], odds_ratio: 3}, {of: a, value: -1}]",
        "alpha: [2, 5], hyperparameters: [{of: {c: y}, s: 0.3}]",
        "table: t.csv, statements: [{of: a, given: {b: 3}, value: [1, null], probability: 0.7}]"}) {
    configure(prior);
    expect_parts(run(0, "run c.yaml --out out --overwrite"), {"Prior table: weight", "from "});
    Json first = Json::parse(scratch.read("out/result.json"));
    run(0, "run out/resolved.yaml");
    Json second = Json::parse(scratch.read("out/result.json"));
    first["timing"] = second["timing"];
    EXPECT_EQ(first, second);
    EXPECT_FALSE(first["prior"]["sources"].empty());
  }
}

TEST_F(PriorCommand, TheFingerprintCoversThePriorAndTheScore) {
  const auto fingerprint = [this](const std::string& table, const std::string& prior) {
    scratch.write("t.csv", table);
    configure(prior);
    const Analysis loaded = analysis();
    return analysis_fingerprint(loaded.config(), loaded.table());
  };
  const std::string usual = fingerprint("a,n\nno,1\nyes,2\n", "table: t.csv");
  EXPECT_EQ(usual, fingerprint("a,n\nyes,2\nno,1\n", "table: t.csv"));
  EXPECT_NE(usual, fingerprint("a,n\nno,1\nyes,3\n", "table: t.csv"));
  EXPECT_NE(fingerprint("", "alpha: [1, 2]"), fingerprint("", "alpha: 1"));
  const Table table = shaped({2});
  EXPECT_NE(analysis_fingerprint({}, table),
            analysis_fingerprint({.score = ScoreKind::pseudo}, table));
}

TEST_F(PriorCommand, ASavedPriorServesARun) {
  configure(
      "statements: [{of: [a, b], odds_ratio: [0.4, 0.9], probability: 0.95}],"
      "parameters: [{of: {c: z}, value: 1}]");
  expect_parts(run(0, "prior c.yaml --out expert"), {"0.9500", "a=yes, b=3", "hyper-Dirichlet"});
  EXPECT_TRUE(analysis("expert/config.yaml").config().prior.statements.empty());
  EXPECT_NEAR(evidence("expert/config.yaml"), evidence(), 1e-9);
  const Json saved = Json::parse(run(0, "prior expert/config.yaml --json --model '[a,b]'"));
  EXPECT_NEAR(saved["parameters"].back()["odds_ratio"]["lower"].get<double>(), 0.4, 1e-6);
  run(0, "run expert/config.yaml");
}

TEST_F(PriorCommand, SaysInfinite) {
  expect_parts(run(0, "prior data.csv --model 'a*b'"), {"infinite"});
  const Json json = Json::parse(run(0, "prior data.csv --json --set prior.alpha=4"));
  EXPECT_EQ(json["parameters"][0]["odds_ratio"]["mean"], 2);
  EXPECT_EQ(json["parameters"][0]["odds_ratio"]["variance"], "infinite");
}

TEST_F(PriorCommand, RefusesByName) {
  scratch.write("zero.csv", "a,b,n\nno,1-2,1\nno,3,0\nyes,1-2,1\nyes,3,1\n");
  scratch.write("absent.csv", "a,c,n\nno,x,1\nno,y,1\nno,z,1\n");
  scratch.write("level.csv", "a,n\nno,1\nyes,1\nmaybe,1\n");
  scratch.write("variable.csv", "age,n\nold,1\nyoung,1\n");
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"table: zero.csv", {"c.yaml:2: prior.table", "(a=no, b=3)", "improper"}},
      {"table: absent.csv", {"(a=yes, c=x)"}},
      {"table: level.csv", {"'maybe'"}},
      {"table: variable.csv", {"'age'"}},
      {"table: lost.csv", {"lost.csv"}},
      {"hyperparameters: [{of: a, s: 0.3}, {of: [a, b], s: 0.4}]", {"improper", "[a,b]"}},
      {"parameters: [{of: [a, bb], value: 1}]", {"'bb'"}},
      {"parameters: [{of: {c: w}, value: 1}]", {"'c'", "'w'"}},
      {"parameters: [{of: {c: x}, value: 1}]", {"c=x", "baseline"}},
      {"parameters: [{of: c, value: 1}]", {"'c'", "3 levels"}},
      {"parameters: [{of: a, odds_ratio: 0}]", {"positive"}},
      {"parameters: [{of: a, value: 900}]", {"(a=no)"}},
      {"parameters: [{of: a, value: 1}], hyperparameters: [{of: a, s: 0.2}]", {"already", "[a]"}},
      {"statements: [{of: a, odds_ratio: [1, 2]}]", {"'probability'"}},
      {"alpha: [1, 0]", {"prior.alpha", "0"}},
      {"alpha: [2, 2]", {"twice"}},
  };
  for (const auto& [prior, parts] : cases) {
    configure(prior);
    expect_parts(run(2, "run c.yaml"), parts);
  }
  configure("alpha: [1, 2]");
  expect_parts(run(2, "run c.yaml --set search.score=pseudo"), {"prior.alpha", "pseudo"});
}

TEST(ExpertTable, MayOmitOnlyStructuralZeros) {
  const Table data = shaped({2, 2, 2}, {.impossible = {{{0, 1}, {1, 1}}}});
  const PriorOptions options{
      .table = Table(shaped({2, 2}).variables(), {{0, 1, 0}, {0, 0, 1}}, {1, 2, 3})};
  EXPECT_EQ(refusal(options, 1, data), "");
  expect_parts(refusal(options, 1, shaped({2, 2, 2})), {"(a=1, b=1)"});
}

}  // namespace
}  // namespace primejump
