#include <sys/wait.h>

#include <cstdlib>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/io/support.hpp"

namespace primejump {
namespace {

using Json = nlohmann::json;

class IncompleteCommand : public testing::Test {
 public:
  /// What it printed; the rest is in the file "said".
  std::string run(int status, const std::string& words) const {
    const std::string line = fmt::format("cd '{}' && '{}' {} --quiet >printed 2>said",
                                         (scratch / "").string(), PRIMEJUMP_PROGRAM, words);
    // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): one thread, fixed words
    const int outcome = std::system(line.c_str());
    EXPECT_EQ(WEXITSTATUS(outcome), status) << scratch.read("said");
    return scratch.read("printed");
  }
  static std::string input(const char* name) {
    return fmt::format("'{}/tests/engine/table/data/{}'", PRIMEJUMP_SOURCE_DIR, name);
  }

  Scratch scratch;
};

TEST_F(IncompleteCommand, EstimatesAPopulationOnceItsCellIsDeclared) {
  const std::string file = input("15a_capture_NA.csv");
  run(2, fmt::format("run {}", file));
  const std::string declared = fmt::format(
      "{} --set 'data.unobserved={{ListA: 0, ListB: 0, ListC: 0}}' --set search.tolerance=0.01",
      file);
  expect_parts(
      run(0, fmt::format("run {} --set 'population.prior={{mean: 900, sd: 600}}'", declared)),
      {"Population size", "no term joins all the lists"});
  const Json population = Json::parse(scratch.read("results/result.json"))["population"];
  EXPECT_EQ(population["observed"], 760);
  EXPECT_LT(population["lower"], 1000);
  EXPECT_GT(population["upper"], 1000);
  expect_parts(scratch.read("results/population.svg"), {"760 cases seen"});
  const std::string csv = scratch.read("results/population.csv");
  run(0, "run results/resolved.yaml --threads 1");
  EXPECT_EQ(scratch.read("results/population.csv"), csv);

  // The lists are exactly independent.
  const Json fit = Json::parse(run(0, fmt::format("fit {} --model ListA --json", declared)));
  EXPECT_NEAR(fit["fit"]["deviance"], 0, 1e-6);
  EXPECT_EQ(fit["fit"]["df"], 3);
  EXPECT_EQ(fit["cells"].size(), 7);
  EXPECT_NEAR(fit["population"]["median"], 1000, 10);
  run(2, fmt::format("score {} --model ListA", declared));
  run(2, fmt::format("run {} --set search.score=pseudo --out other", declared));
  run(2, fmt::format("run {} --set 'population.prior={{mean: 900, sd: 3}}'", declared));
  expect_parts(scratch.read("said"), {"population.prior", "inverse"});
}

TEST_F(IncompleteCommand, FitsAroundDeclaredZeros) {
  const std::string fit =
      fmt::format("fit {} --model Class --json", input("14_structural_zeros.csv"));
  run(2, fit);
  const Json json = Json::parse(
      run(0, fmt::format("{} --set 'data.structural_zeros=[{{Class: Crew, Age: Child}}]'", fit)));
  EXPECT_NEAR(json["fit"]["deviance"], 1127.744, 1e-3);
  EXPECT_EQ(json["fit"]["df"], 21);
}

TEST_F(IncompleteCommand, PredictsATableThatListsItsImpossibleCells) {
  scratch.write("d.csv", "w,a,b,n\n1.0,no,lo,9\n2.50,no,hi,NA\n1.0,yes,hi,4\n1.0,yes,lo,3\n");
  expect_parts(run(0,
                   "predict d.csv --rows d.csv --model a --target b --set 'data.variables=[a, b]' "
                   "--set 'data.structural_zeros=[{a: no, b: hi}]'"),
               {"\n1.0,\"no\",\"lo\",9,0,1,\"lo\",0\n", "\n2.50,\"no\",\"hi\",NA,,,,\n"});
}

TEST_F(IncompleteCommand, ImputesTheFilesOwnRows) {
  scratch.write("d.csv", "note,a,b,n\n\"x, y\",no,lo,9\nz,yes,9,1\nw,yes,hi,4\nv,yes,lo,3\n");
  const std::string impute =
      "impute d.csv --set 'data.variables=[a, b]' --set 'data.missing_codes.b=[9]' --set "
      "'data.structural_zeros=[{a: no, b: hi}]' --set search.tolerance=0.02";
  const std::string csv = run(0, fmt::format("{} --imputations 30", impute));
  expect_parts(csv, {".imp,.id,\"note\",\"a\",\"b\",\"n\"\n0,1,\"x, "
                     "y\",\"no\",\"lo\",9\n0,2,\"z\",\"yes\",NA,1\n",
                     ",2,\"z\",\"yes\",\"hi\",1\n", ",2,\"z\",\"yes\",\"lo\",1\n", "\n30,4,\"v\""});
  EXPECT_EQ(csv.find("NA"), csv.rfind("NA"));
  EXPECT_EQ(run(0, fmt::format("{} --imputations 30 --threads 1", impute)), csv);
  run(2, fmt::format("{} --imputations 0", impute));
  run(2, fmt::format("{} --set data.missing=drop", impute));
}

TEST_F(IncompleteCommand, ImputesNoEmptyRow) {
  scratch.write("d.csv", "a,b\nx,u\ny,\ny,v\nx,v\n,\n,\n");
  const std::string csv = run(0, "impute d.csv --imputations 1 --set search.tolerance=0.05");
  expect_parts(csv, {"\n1,4,"});
  EXPECT_EQ(csv.find("\n1,5,"), std::string::npos);
}

}  // namespace
}  // namespace primejump
