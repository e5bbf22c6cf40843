#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "cli/progress_display.hpp"
#include "engine/io/support.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

const std::string configs = PRIMEJUMP_SOURCE_DIR "/configs";
const std::string czech = configs + "/data/czech.csv";
const std::string titanic = configs + "/data/titanic.csv";

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

void redirect(int descriptor, const fs::path& file) {
  const int opened = creat(file.c_str(), 0600);
  if (opened < 0 || dup2(opened, descriptor) < 0) {
    _exit(126);
  }
}

// Runs the built program in a directory of its own.
class Cli : public testing::Test {
 public:
  [[nodiscard]] pid_t start(Words words, const std::string& directory = ".") const {
    words.insert(words.begin(), PRIMEJUMP_PROGRAM);
    std::vector<char*> pointers;
    for (std::string& word : words) {
      pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      redirect(STDOUT_FILENO, scratch / "stdout");
      redirect(STDERR_FILENO, scratch / "stderr");
      fs::current_path(scratch / directory);
      execv(pointers.front(), pointers.data());
      _exit(127);
    }
    return child;
  }

  [[nodiscard]] Outcome finish(pid_t child) const {
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, scratch.read("stdout"),
            scratch.read("stderr")};
  }

  Outcome expect(int status, const Words& words, const std::string& directory = ".") const {
    Outcome outcome = finish(start(words, directory));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return outcome;
  }

  [[nodiscard]] Json result_in(const std::string& directory) const {
    Json result = Json::parse(scratch.read(directory + "/result.json"));
    result.erase("timing");
    return result;
  }

  Scratch scratch;
};

TEST_F(Cli, EveryShippedConfigConverges) {
  int count = 0;
  for (const auto& entry : fs::directory_iterator(configs)) {
    if (entry.path().extension() == ".yaml") {
      const std::string name = entry.path().stem();
      const Outcome outcome = expect(0, {"run", entry.path(), "--out", name});
      EXPECT_EQ(result_in(name)["converged"], true) << outcome.out;
      expect_parts(outcome.out, {"Best model"});
      expect_parts(outcome.err,
                   {name.substr(0, name.find('-')) + ".csv", "Results are in " + name});
      ++count;
    }
  }
  EXPECT_GE(count, 4);
  EXPECT_EQ(result_in("czech")["models"][0]["generators"].dump(),
            R"([["smoke","phys"],["smoke","protein"],["mental","phys"],["mental","protein"],)"
            R"(["systol","protein"],["family"]])");
}

// The test above runs the configs at the top level; every other one is a benchmark.
TEST_F(Cli, EveryShippedBenchmarkRuns) {
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(configs)) {
    const fs::path& file = entry.path();
    if (file.extension() != ".yaml" || file.parent_path() == configs ||
        *file.lexically_relative(configs).begin() == "results") {
      continue;
    }
    const std::string name = file.stem();
    const Outcome outcome =
        expect(0, {"bench", file, "--out", name, "--set", "seconds=0.02", "--set", "seeds=1",
                   "--set", "search.verify=false", "--set", "search.max_order=2"});
    expect_parts(outcome.out, {"Edge error", "Medians over the seeds"});
    expect_parts(scratch.read(name + "/runs.csv"), {",1,0.02,"});
    ++count;
  }
  EXPECT_GE(count, 3);
}

TEST_F(Cli, ASearchOfSimulatedDataFindsTheTruth) {
  expect_parts(expect(0, {"simulate", "--variables", "a,b,c,d", "--levels", "2,3,2,2", "--model",
                          "[a,b][b,c]", "--cases", "5e3"})
                   .out,
               {"5,000 cases", "[a,b][b,c][d]"});
  expect(0, {"run", "simulation/config.yaml", "--out", "found"});
  const Json truth = Json::parse(scratch.read("simulation/truth.json"));
  EXPECT_EQ(result_in("found")["models"][0]["generators"], truth["generators"]);
  EXPECT_EQ(truth["edges"].dump(), R"([["a","b"],["b","c"]])");
  EXPECT_EQ(truth["parameters"][4]["values"].size(), 6);

  expect_parts(expect(2, {"simulate", "--max-order", "2"}).err, {"--overwrite"});
  expect(0, {"simulate", "--model", "[x1,x2]", "--overwrite"});
  expect_parts(expect(2, {"simulate", "--set", "cases=5"}).err, {"--like"});
}

TEST_F(Cli, ASignalSavesTheFinishedSearchesOfABenchmark) {
  scratch.write("long.yaml", "tables: {czech: {input: " + czech +
                                 ", reference: none}}\n"
                                 "settings: {search.space: decomposable}\nsteps: [100, 1e12]");
  const pid_t child = start({"bench", "long.yaml"});
  while (scratch.read("stderr").empty()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  kill(child, SIGINT);
  const Outcome outcome = finish(child);
  EXPECT_EQ(outcome.status, 130);
  expect_parts(outcome.err, {"left: czech, default, seed 1"});
  expect_parts(outcome.out, {"Interrupted after 1 finished run."});
  EXPECT_EQ(std::ranges::count(scratch.read("results/long/runs.csv"), '\n'), 2);
}

TEST_F(Cli, TheResolvedConfigRepeatsTheRunFromAnywhere) {
  fs::copy_file(titanic, scratch / "t.csv");
  const Outcome first = expect(
      0, {"run", "--set", "search.sampler=collapsed", "t.csv", "--set", "search.steps=2e4", "--set",
          "search.forbid=[[Sex,Age]]", "--set", "search.seed=5", "--threads", "1", "--quiet"});
  EXPECT_EQ(first.err, "");
  fs::create_directory(scratch / "elsewhere");
  expect(0, {"run", "../results/resolved.yaml", "--out", "again", "--threads", "8"}, "elsewhere");
  EXPECT_EQ(result_in("elsewhere/again"), result_in("results"));
  for (const std::string file : {"/draws.csv", "/edges.csv", "/resolved.yaml"}) {
    EXPECT_EQ(scratch.read("elsewhere/again" + file), scratch.read("results" + file));
  }

  expect(0, {"run", "results/resolved.yaml"});
  expect_parts(expect(2, {"run", "t.csv"}).err, {"--overwrite"});
  EXPECT_EQ(result_in("results")["stop_reason"], "steps");
  expect(0, {"run", "t.csv", "--overwrite"});
  EXPECT_EQ(result_in("results")["stop_reason"], "enumerated");
}

TEST_F(Cli, InspectSaysHowTheDataWereRead) {
  const Json data = Json::parse(
      expect(0, {"inspect", titanic, "--json", "--set", "data.variables=[Age,Sex]"}).out)["data"];
  EXPECT_EQ(data["n"], 2201);
  EXPECT_EQ(data["variables"].size(), 2);
  expect_parts(expect(0, {"inspect", titanic}).out,
               {"2,201 cases in 32 rows", "24 of 32 cells", "Crew", "885"});
}

TEST_F(Cli, ScoreTakesModelsInOrderAndInBothNotations) {
  Words words{"score",
              "--model=[Class,Sex]",
              "--model",
              "[Class,Sex,Survived][Class,Age,Survived]",
              "Class*Sex + Sex*Age + Class*Age",
              "--set",
              "search.verify=false",
              titanic};
  expect_parts(expect(0, words).out, {"-5246.2660", "separator", "1 against 2", "model 2, by 10^"});
  words.emplace_back("--json");
  const Json scored = Json::parse(expect(0, words).out);
  const Json& models = scored["models"];
  ASSERT_EQ(models.size(), 3);
  EXPECT_EQ(models[0]["generators"].dump(), R"([["Class","Sex"],["Age"],["Survived"]])");
  EXPECT_NEAR(models[1]["log_evidence"], -5246.266014, 1e-6);
  EXPECT_EQ(models[1]["components"].size(), 2);
  EXPECT_EQ(models[1]["separators"][0]["variables"].dump(), R"(["Class","Survived"])");
  EXPECT_EQ(models[2]["grade"], "fast");
  EXPECT_EQ(scored["bayes_factors"].size(), 3);
}

TEST_F(Cli, BadInputGetsStatus2AndLeavesNothing) {
  scratch.write("c.yaml", "data:\n  file: '" + czech + "'\nsearch:\n  chains: 0\n");
  scratch.write("lost.yaml", "\ndata: {file: lost.csv}\n");
  const std::vector<std::pair<Words, Words>> cases{
      {{"run", "c.yaml"}, {"c.yaml:4: search.chains:"}},
      {{"run", czech, "--set", "prior.alpha=-1"}, {"--set prior.alpha:", "-1"}},
      {{"run", czech, "--set", "search.require=[[smok,phys]]"},
       {"--set search.require", "'smoke'"}},
      {{"run", "lost.yaml"}, {"lost.yaml:2: data.file:", "lost.csv"}},
      {{"run", "none.yaml"}, {"none.yaml"}},
      {{"run", czech, "--resume"}, {"not supported in this version"}},
      {{"run", czech, "--threads", "-1"}, {"--threads"}},
      {{"run"}, {"INPUT"}},
      {{"scor", czech}, {"'score'"}},
      {{"score", czech, "--quiet", "--model", "[smoke,\x1b]"}, {"\\x1b"}},
  };
  for (const auto& [words, parts] : cases) {
    const Outcome outcome = expect(2, words);
    EXPECT_TRUE(outcome.err.starts_with("error: ")) << outcome.err;
    expect_parts(outcome.err, parts);
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_FALSE(fs::exists(scratch / "results"));
}

TEST_F(Cli, HelpAndVersion) {
  expect_parts(expect(0, {"--version"}).out, {"primejump "});
  expect_parts(expect(0, {"run", "--help"}).out, {"--overwrite"});
  expect_parts(expect(2, {}).err, {"inspect"});
}

TEST_F(Cli, ASignalSavesWhatThereIs) {
  using namespace std::chrono_literals;
  for (const int signal : {SIGINT, SIGTERM}) {
    scratch.write("stderr", "");
    const pid_t child = start({"run", configs + "/czech.yaml", "--set", "search.steps=1e12",
                               "--out", std::to_string(signal)});
    while (scratch.read("stderr").empty()) {
      std::this_thread::sleep_for(5ms);
    }
    std::this_thread::sleep_for(100ms);
    kill(child, signal);
    EXPECT_EQ(finish(child).status, 130);
    const Json result = result_in(std::to_string(signal));
    EXPECT_EQ(result["stop_reason"], "interrupted");
    EXPECT_EQ(result["converged"], false);
    EXPECT_EQ(result["edges"].size(), 15);
  }
}

TEST(ProgressDisplay, RedrawsABarOnATerminalAndErasesIt) {
  std::ostringstream terminal;
  cli::ProgressDisplay(terminal, 54)
      .show(Progress{.stage = Progress::Stage::sampling,
                     .seconds_elapsed = 10,
                     .seconds_left = 30,
                     .largest_se = 0.01});
  EXPECT_EQ(terminal.str(),
            "\r\x1b[K[#####...............]  25% sampling, about 30 s left\r\x1b[K");
}

TEST(ProgressDisplay, WritesEverFewerLinesToALog) {
  std::ostringstream log;
  cli::ProgressDisplay display(log, std::nullopt);
  for (int tick = 0; tick < 40; ++tick) {
    display.show(Progress{.seconds_elapsed = tick / 4.0, .seconds_left = 600});
  }
  EXPECT_EQ(log.str(),
            "After 2 s: warming up, about 10 min left\n"
            "After 4 s: warming up, about 10 min left\n"
            "After 8 s: warming up, about 10 min left\n");
}

}  // namespace
}  // namespace primejump
