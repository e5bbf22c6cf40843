#include <algorithm>
#include <limits>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <primejump/io/output_directory.hpp>
#include <primejump/io/report.hpp>

#include "engine/io/support.hpp"
#include "io/manifest.hpp"
#include "text.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;
using Overwrite = OutputDirectory::Overwrite;

Table table_of(const Texts& names, double count = 3) {
  std::vector<Variable> variables;
  for (const std::string& name : names) {
    variables.push_back({name, {"no", "yes"}});
  }
  return {variables,
          std::vector(names.size(), std::vector<Table::Level>{0, 1}),
          {count, 4},
          {.file = "in/t.csv", .rows_read = 2}};
}

// The best model joins the first two variables, and the second best the first three.
Result result_of(const Texts& names) {
  const auto count = static_cast<int>(names.size());
  const Model best(count, {{0, 1}});
  const Model second(count, {{0, 1, 2}});
  Result result;
  result.variable_names = names;
  result.verdict = "Converged.";
  result.models = {{best, 0.75, 0.002, {-10.5, 0, Grade::exact, -10.5}},
                   {second, 0.25, 0.002, {-11.5, 0.01, Grade::verified, -11.25}}};
  for (int first = 0; first < count; ++first) {
    for (int other = first + 1; other < count; ++other) {
      const VariableSet pair{first, other};
      result.edges.push_back(
          {.variables = pair,
           .prior = 0.5,
           .probability = (best.contains(pair) ? 0.75 : 0) + (second.contains(pair) ? 0.25 : 0),
           .log_bayes_factor = 1.5});
    }
  }
  result.terms = {{.variables = {0, 1, 2}, .probability = 0.25, .bayes_factor_note = "no prior"}};
  result.median_model = best;
  result.draws = {{{best, -1.5, 0.25}, {second, -2.5, 0}},
                  {{best, -1.5, 0.25}, {best, -1.5, 0.25}}};
  return result;
}

Texts lines_of(const std::string& text) {
  Texts lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(Json, HoldsTheResultWithNullForWhatIsNotFinite) {
  const Texts names{"a\"\\\n", "größe", "\xff"};
  Result result = result_of(names);
  result.diagnostics.max_rhat = std::numeric_limits<double>::infinity();
  result.edges[0].probability_se = std::numeric_limits<double>::quiet_NaN();
  auto json = nlohmann::json::parse(to_json(table_of(names), result));
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["data"]["n"].dump(), "7");
  EXPECT_EQ(json["data"]["file"], "t.csv");
  EXPECT_EQ(json["data"]["variables"][1].dump(),
            R"({"counts":[3,4],"levels":["no","yes"],"missing":0,"name":"größe"})");
  EXPECT_EQ(json["models"][0]["generators"].dump(), "[[\"a\\\"\\\\\\n\",\"größe\"],[\"\ufffd\"]]");
  EXPECT_EQ(json["models"][1]["grade"], "verified");
  EXPECT_EQ(json["edges"][1]["probability"], 0.25);
  EXPECT_TRUE(json["edges"][0].at("probability_se").is_null());
  EXPECT_TRUE(json["terms"][0].at("log_bayes_factor").is_null());
  EXPECT_TRUE(json["diagnostics"].at("max_rhat").is_null());
}

TEST(Csv, DrawsHaveTheLayoutOfPosterior) {
  Result result = result_of({"a", "b", "c"});
  EXPECT_FALSE(has(draws_csv(result), "weight"));
  result.reweighted = true;
  EXPECT_EQ(
      draws_csv(result),
      R"(.chain,.iteration,.draw,lp__,edge_count,"edge[a,b]","edge[a,c]","edge[b,c]",.log_weight
1,1,1,-1.5,1,1,0,0,0.25
1,2,2,-2.5,3,1,1,1,0
2,1,3,-1.5,1,1,0,0,0.25
2,2,4,-1.5,1,1,0,0,0.25
)");
}

TEST(Csv, RowsMatchTheirHeadings) {
  const Result result = result_of({"a", "b", "c"});
  EXPECT_EQ(lines_of(models_csv(result))[2],
            R"(2,"[a,b,c]",0.25,0.002,-11.5,0.01,verified,-11.25)");
  EXPECT_EQ(lines_of(edges_csv(result))[2], R"("a","c","[a,c]",0.25,0,0.5,0,1.5,"",varies,,)");
  EXPECT_EQ(lines_of(terms_csv(result))[1], R"(3,"[a,b,c]",0.25,0,,0,,"no prior",varies,,)");
}

TEST(Csv, NamesStayTextInASpreadsheet) {
  const auto first_cell = [](const std::string& name) {
    const std::string csv = edges_csv(result_of({name, "b", "c"}));
    const std::size_t begin = csv.find('\n') + 1;
    return csv.substr(begin, csv.find(",\"b\"") - begin);
  };
  for (const std::string name :
       {"=1+1", "+x", "-x", "@SUM(A1)", "\tx", "\rx", " =x", "'x", "007", "1-2", "1e5"}) {
    EXPECT_EQ(first_cell(name), "\"'" + name + '"');
  }
  for (const std::string name : {"x=1", "1st", "e1", "a,b"}) {
    EXPECT_EQ(first_cell(name), '"' + name + '"');
  }
  EXPECT_EQ(first_cell("a\"b"), R"("a""b")");
}

TEST(Dot, DrawsLikelyEdgesAndEscapesNames) {
  const std::string dot = to_dot(result_of({"a\"];", "\\N", "&lt;", "d"}));
  expect_parts(dot,
               {R"(0 [label="a\"];"];)", R"(1 [label="\\N"];)", R"(2 [label="&amp;lt;"];)",
                R"(0 -- 1 [label="1.00", penwidth=3.00, style=solid])", R"(1 -- 2 [label="0.25")"});
  EXPECT_FALSE(has(dot, "-- 3"));
}

TEST(Summary, GivesModelsAsDifferencesFromTheBest) {
  Result result = result_of({"a", "b", "c"});
  EXPECT_TRUE(has(result.summary(), "\n  [a,b][c]\n"));
  EXPECT_TRUE(has(result.summary(), "0.250  0.002        -11.50  verified  +[a,c] +[b,c]\n"));
  EXPECT_TRUE(has(result.summary(), "1.000  0.000  0.500     1.5  [a,b]\n"));
  result.space = Space::hierarchical;
  std::ranges::reverse(result.models);
  EXPECT_TRUE(has(result.summary(), "-[a,b,c] -[a,c] -[b,c]\n"));
  EXPECT_TRUE(has(result.summary(), "Median-probability model\n  [a,b][c]\n"));
}

Texts awkward_names(int count) {
  Texts names;
  for (int index = 0; index < count; ++index) {
    names.push_back("\x1b[2J\u009b\u202e\n変数" + std::string(index % 7 * 30, 'x') +
                    std::to_string(index));
  }
  return names;
}

TEST(Summary, FitsOneScreenWithoutControlCharacters) {
  for (const int count : {3, 6, 8, 70}) {
    Result result = result_of(awkward_names(count));
    result.verdict = std::string(1000, 'v');
    result.warnings.assign(9, "\a" + std::string(300, 'w'));
    result.models.resize(100, result.models.back());
    result.terms.resize(50, result.terms.back());
    result.median_model = Model(count);
    const Texts lines = lines_of(result.summary());
    EXPECT_LE(lines.size(), 40);
    for (const std::string& line : lines) {
      // Each of the two ideographs takes three bytes and two columns.
      const auto ideographs = std::ranges::count(line, '\xe5') + std::ranges::count(line, '\xe6');
      EXPECT_LE(line.size() - ideographs, 100) << line;
      EXPECT_EQ(line.find_first_of("\x1b\a\xc2\xe2"), std::string::npos) << line;
    }
  }
}

TEST(Csv, WideDrawsKeepTheUncertainEdges) {
  Result result = result_of(awkward_names(70));
  result.edges.back().probability = 0.5;
  const std::string csv = draws_csv(result);
  EXPECT_EQ(std::ranges::count(lines_of(csv).back(), ','), 1004);
  EXPECT_TRUE(has(csv, "69\"\"]\"\n1,1,1,"));
}

TEST(Text, WrapsBetweenWordsAndGenerators) {
  const std::string word(60, 'a');
  EXPECT_EQ(wrap(word + " " + word, 2), word + "\n" + word + "\n");
  EXPECT_EQ(wrap(word + "][" + word, 2, " "), " " + word + "]\n [" + word + "\n");
  EXPECT_EQ(printable("C:\\é \"x\"\x1b\xff"), R"(C:\é "x"\x1b\xff)");
  EXPECT_EQ(display_width(""), 0);
  EXPECT_EQ(counted(1234567, "case"), "1,234,567 cases");
}

TEST(Manifest, ChecksumIsCrc64Xz) { EXPECT_EQ(checksum("123456789"), "995dc9bbdf1939fa"); }

class OutputDirectoryTest : public testing::Test {
 public:
  void save(Overwrite overwrite = Overwrite::same_analysis) const {
    EXPECT_EQ(OutputDirectory(config, table, overwrite).save(result).directory, scratch / "out");
  }
  [[nodiscard]] std::string refusal(Overwrite overwrite) const {
    try {
      const OutputDirectory output(config, table, overwrite);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  Scratch scratch;
  Config config{.data_file = "t.csv", .output_directory = scratch / "out"};
  Table table = table_of({"a", "b", "c"});
  Result result = result_of({"a", "b", "c"});
};

TEST_F(OutputDirectoryTest, WritesEveryFileAndNothingElse) {
  save();
  Texts names;
  for (const auto& entry : fs::directory_iterator(scratch / "out")) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  EXPECT_EQ(names, (Texts{".primejump-manifest", "draws.csv", "edges.csv", "graph.dot",
                          "models.csv", "parameter_draws.csv", "parameters.csv", "report.html",
                          "resolved.yaml", "result.json", "sensitivity.csv", "terms.csv"}));
  EXPECT_EQ(load_config(scratch / "out/resolved.yaml").data_file, fs::current_path() / "t.csv");
}

TEST_F(OutputDirectoryTest, OnlyAnotherAnalysisNeedsOverwrite) {
  save();
  config.search.threads = 8;
  config.data_file = "moved/t.csv";
  fs::remove(scratch / "out/graph.dot");
  save();
  config.search.seed = 2;
  EXPECT_TRUE(has(refusal(Overwrite::same_analysis), "--overwrite"));
  save(Overwrite::any_analysis);
  save();
  table = table_of({"a", "b", "c"}, 5);
  EXPECT_TRUE(has(refusal(Overwrite::same_analysis), "--overwrite"));
}

TEST_F(OutputDirectoryTest, NeverReplacesTheUsersFiles) {
  scratch.write("out/edges.csv", "mine");
  EXPECT_TRUE(has(refusal(Overwrite::any_analysis), "edges.csv' was not written by primejump"));
  fs::remove(scratch / "out/edges.csv");
  save();
  scratch.write("out/models.csv", scratch.read("out/models.csv") + "my note\n");
  EXPECT_TRUE(has(refusal(Overwrite::any_analysis), "models.csv"));
  fs::remove(scratch / "out/models.csv");
  fs::create_symlink(scratch / "nowhere", scratch / "out/models.csv");
  EXPECT_TRUE(has(refusal(Overwrite::any_analysis), "models.csv"));
  scratch.write("out/.primejump-manifest", "mine");
  EXPECT_TRUE(has(refusal(Overwrite::any_analysis), "not a manifest"));
  config.output_directory = scratch / "out/edges.csv";
  EXPECT_TRUE(has(refusal(Overwrite::any_analysis), "cannot save results"));
}

TEST_F(OutputDirectoryTest, RecoversFromACrashBetweenFiles) {
  save();
  const std::string old_json = scratch.read("out/result.json");
  result.timing.seconds = 9;
  save();
  scratch.write("out/result.json", old_json);
  save();
  EXPECT_NE(scratch.read("out/result.json"), old_json);
}

TEST_F(OutputDirectoryTest, StepsAsideForAFileThatAppearsDuringTheSearch) {
  const OutputDirectory output(config, table, Overwrite::any_analysis);
  scratch.write("out/graph.dot", "mine");
  const auto saved = output.save(result);
  EXPECT_EQ(saved.directory, scratch / "out/run-2");
  EXPECT_FALSE(saved.reason.empty());
  EXPECT_EQ(scratch.read("out/graph.dot"), "mine");
  EXPECT_EQ(scratch.read("out/run-2/graph.dot"), to_dot(result));
}

TEST_F(OutputDirectoryTest, InterruptedResultsReplaceOnlyTheirLike) {
  result.stop_reason = StopReason::interrupted;
  save();
  save();
  result.stop_reason = StopReason::tolerance;
  save();
  const std::string finished = scratch.read("out/result.json");
  result.stop_reason = StopReason::interrupted;
  EXPECT_EQ(OutputDirectory(config, table, Overwrite::same_analysis).save(result).directory,
            scratch / "out/run-2");
  EXPECT_EQ(scratch.read("out/result.json"), finished);
}

}  // namespace
}  // namespace primejump
