#include <primejump/io/config.hpp>

#include <random>

#include <gtest/gtest.h>

#include "engine/io/support.hpp"

namespace primejump {
namespace {

using Texts = std::vector<std::string>;

class ConfigTest : public testing::Test {
 public:
  [[nodiscard]] Config load(const std::string& yaml, const Texts& overrides = {}) const {
    scratch.write("c.yaml", yaml);
    return load_config(scratch / "c.yaml", overrides);
  }

  [[nodiscard]] std::string refusal(const std::string& yaml, const Texts& overrides = {}) const {
    try {
      static_cast<void>(load(yaml, overrides));
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  Scratch scratch;
  const std::string minimal = "data:\n  file: t.csv\n";
};

TEST_F(ConfigTest, DocumentedDefaultsAreTheDefaults) {
  std::ostringstream page;
  page << std::ifstream(PRIMEJUMP_SOURCE_DIR "/docs/configuration.md").rdbuf();
  const std::string text = page.str();
  const std::size_t begin = text.find("```yaml\n") + 8;
  const std::string documented = text.substr(begin, text.find("```", begin) - begin);
  const std::string defaults = to_yaml(load("data: {file: survey.csv}"));
  EXPECT_EQ(to_yaml(load(documented)), defaults);
  std::istringstream lines(defaults);
  for (std::string line; std::getline(lines, line);) {
    expect_parts(documented, {line.substr(0, line.find(':') + 1)});
  }
}

TEST_F(ConfigTest, ReadsEverySetting) {
  const Config config = load(R"(
data:
  file: in/t.csv
  separator: tab
  encoding: latin1
  count: n
  variables: [y, no, 010]
  levels: {y: [no, yes], 010: [1.0, "null"]}
  missing_codes: [NA, -99, {y: [9]}]
  missing: drop
prior: {alpha: 2.5e-1, models: {beta_binomial: [1, 3]}}
search:
  space: Hierarchical
  sampler: enumerate
  require: &terms [[y, no]]
  forbid: *terms
  max_order: 3.0
  start: y*no
  chains: 010
  seed: 18446744073709551615
  tolerance: .01
  seconds: "5"
  steps: 1e6
  verify: no
output.directory: /out
output: {models: +7}
---
)");
  EXPECT_EQ(config.data_file, scratch / "in/t.csv");
  const ReadOptions data{.count = "n",
                         .variables = Texts{"y", "no", "010"},
                         .levels = {{"y", {"no", "yes"}}, {"010", {"1.0", "null"}}},
                         .missing_codes = {"NA", "-99"},
                         .missing_codes_by_variable = {{"y", {"9"}}},
                         .missing = Missing::drop,
                         .separator = '\t',
                         .encoding = "latin1"};
  EXPECT_EQ(config.data, data);
  EXPECT_EQ(config.conjugate.alpha, 0.25);
  EXPECT_EQ(config.problem.prior->kind(), ModelPrior::Kind::beta_binomial);
  EXPECT_EQ(config.problem.prior->parameters(), std::pair(1.0, 3.0));
  EXPECT_EQ(config.problem.space, Space::hierarchical);
  EXPECT_EQ(config.problem.require, (NamedTerms{{"y", "no"}}));
  EXPECT_EQ(config.problem.forbid, config.problem.require);
  EXPECT_EQ(config.problem.max_order, 3);
  EXPECT_EQ(config.search.sampler, Sampler::enumerate);
  EXPECT_EQ(config.search.start, "y*no");
  EXPECT_EQ(config.search.chains, 10);
  EXPECT_EQ(config.search.seed, 18446744073709551615U);
  EXPECT_EQ(config.search.tolerance, 0.01);
  EXPECT_EQ(config.search.seconds, 5);
  EXPECT_EQ(config.search.steps, 1000000);
  EXPECT_FALSE(config.search.verify);
  EXPECT_EQ(config.search.listed_models, 7);
  EXPECT_EQ(config.output_directory, "/out");
  EXPECT_EQ(to_yaml(load(to_yaml(config))), to_yaml(config));
}

TEST_F(ConfigTest, PathsStartWhereTheyWereGiven) {
  EXPECT_EQ(load(minimal).output_directory, scratch / "results");
  const Config overridden = load(minimal, {"data.file=u.csv", "output.directory=run #2"});
  EXPECT_EQ(overridden.data_file, "u.csv");
  EXPECT_EQ(overridden.output_directory, "run #2");
  const Config bare = load_config("in/t.csv");
  EXPECT_EQ(bare.data_file, "in/t.csv");
  EXPECT_EQ(bare.output_directory, "results");
}

TEST_F(ConfigTest, OverridesReplaceAPriorAndAddToLevels) {
  const std::string yaml =
      minimal + "  levels: {a: [1, 2]}\nprior:\n  models: {inclusion_probability: 7}\n";
  EXPECT_EQ(load(yaml, {"prior.models=uniform"}).problem.prior->kind(), ModelPrior::Kind::uniform);
  const Config config =
      load(yaml, {"prior.models.inclusion_probability=9", "prior.models.beta_binomial=[1,2]",
                  "data.levels.b.c=[x,y]", "search.start=[a,b][b,c]", "search={seed: 5, chains: 2}",
                  "search.seed=6", "data.separator=,", "data.count='0'"});
  EXPECT_EQ(config.problem.prior->parameters(), std::pair(1.0, 2.0));
  EXPECT_EQ(config.data.levels,
            (std::map<std::string, Texts>{{"a", {"1", "2"}}, {"b.c", {"x", "y"}}}));
  EXPECT_EQ(config.search.start, "[a,b][b,c]");
  EXPECT_EQ(config.search.seed, 6);
  EXPECT_EQ(config.search.chains, 2);
  EXPECT_EQ(config.data.separator, ',');
  EXPECT_EQ(config.data.count, "0");
}

TEST_F(ConfigTest, RefusalsGiveTheLineTheValueAndTheRemedy) {
  const std::vector<std::pair<std::string, Texts>> cases{
      {"search:\n  tolerence: 1\n", {"c.yaml:4: search.tolerence:", "Did you mean 'tolerance'?"}},
      {"serch: {}\n", {"c.yaml:3:", "Did you mean 'search'?"}},
      {"alpha: 2\n", {"c.yaml:3:", "Did you mean 'prior.alpha'?"}},
      {"search:\n  space: graphcal\n", {":4:", "'graphcal'", "'graphical'"}},
      {"  file: u.csv\n", {":3:", "'file'", "line 2"}},
      {"data.file: u.csv\n", {":3:", "twice"}},
      {"---\nsearch: {seed: 2}\n", {":4:", "second YAML document"}},
      {"  count: \"n\nsearch:\n  seed: 2\n", {":3:", "never closed"}},
      {"  count: 'n", {":3:", "never closed"}},
      {"  count: \"n\n  encoding: \"latin1\"\n", {":3:", "Close it"}},
      {"  count: \"n\"\n    encoding: latin1\n", {":4:", "indentation"}},
      {"  variables: [a, b\nsearch:\n  seed: 2\n", {":3:", "bracket"}},
      {"  count:\u00a0n\n  missing: drop\n", {":4:", "non-breaking"}},
      {"```\n", {":3:", "backquotes"}},
      {"search:\n\tseed: 2\n", {":4:", "tabs"}},
      {"search:\n  start: [a,b][b,c]\n", {":4:", "in quotes"}},
      {"search:\n  start: [a,b]\n", {":4:", "in quotes"}},
      {"search:\n  require: [a, b]\n", {":4:", "[[a, b], [b, c]]"}},
      {"search:\n  chains: 2.5\n", {":4:", "'2.5'", "whole number"}},
      {"search:\n  chains: 1e12\n", {":4:", "'1e12'", "2147483647"}},
      {"search:\n  seed: -1\n", {":4:", "'-1'", "negative"}},
      {"search:\n  verify: maybe\n", {":4:", "'maybe'", "true or false"}},
      {"search: fast\n", {":3:", "'fast'"}},
      {"prior:\n  alpha: 0,5\n", {":4:", "'0,5'", "0.5"}},
      {"prior:\n  alpha: nan\n", {":4:", "finite"}},
      {"prior:\n  alpha:\n\nsearch: {}\n", {":4:", "no value"}},
      {"prior:\n  models:\n    inclusion_probability: 2\n", {":5: prior.models.inclusion_p"}},
      {"prior:\n  models: {inclusion_probability: 0.2, beta_binomial: [1, 1]}\n", {"one of"}},
      {"  missing_codes: -99, 9\n", {":3:", "a list"}},
      {"  missing_codes: [NA, NULL]\n", {":3:", "in quotes"}},
      {"  count: !env COUNT\n", {":3:", "'!env'"}},
      {"  variables: &v [*v]\n", {":3:", "alias"}},
      {"  variables: " + std::string(100, '[') + std::string(100, ']'), {"nested"}},
      {std::string(5 << 20, '#'), {"at most 4 MB"}},
  };
  for (const auto& [lines, parts] : cases) {
    expect_parts(refusal(minimal + lines), parts);
  }
  expect_parts(refusal("# nothing\n"), {"c.yaml", "data.file"});
  expect_parts(refusal("# note\rdata:\r  file: t.csv\r"), {"c.yaml:1:", "CR alone"});
  expect_parts(refusal(",\n"), {"c.yaml:1:"});
  expect_parts(refusal(minimal, {"search.seed"}), {"KEY=VALUE"});
  expect_parts(refusal(minimal, {"search.sed=1"}), {"--set search.sed:", "'seed'"});
  expect_parts(refusal(minimal, {"search.seed.x=1"}), {"--set search.seed:"});
}

TEST_F(ConfigTest, AliasesCannotMultiply) {
  std::ostringstream yaml;
  yaml << "a0: &a0 [x]\n";
  for (int level = 1; level < 60; ++level) {
    yaml << 'a' << level << ": &a" << level << " [*a" << level - 1 << ", *a" << level - 1 << "]\n";
  }
  expect_parts(refusal(yaml.str()), {"aliases expand"});
}

TEST_F(ConfigTest, EngineErrorsAreLocated) {
  const Config config = load(minimal + "  levels:\n    a: [1]\n    b: [2]\n", {"search.chains=0"});
  const auto located = [&](const char* key) {
    return std::string(config.locate(SettingError(key, "bad")).what());
  };
  expect_parts(located("data.levels.b"), {"c.yaml:5: data.levels.b: bad"});
  expect_parts(located("data.levels.c"), {"c.yaml:3: "});
  EXPECT_EQ(located("search.chains"), "--set search.chains: bad");
  EXPECT_EQ(located("search.seed"), "search.seed: bad");
}

TEST_F(ConfigTest, ReadsFilesAsWindowsSavesThem) {
  const std::string windows = "data:\r\n  file: t.csv\r\n  separator: ' '\r\n";
  std::string wide = "\xff\xfe";
  for (const char character : windows) {
    wide += {character, '\0'};
  }
  for (const std::string& yaml : {windows, "\xef\xbb\xbf" + windows, wide}) {
    EXPECT_EQ(to_yaml(load(yaml)), to_yaml(load(minimal, {"data.separator=space"})));
  }
}

TEST_F(ConfigTest, AnyNamesAndNumbersSurviveWritingAndReading) {
  const Texts pieces{"null", "~", "no", "010",  " ",      "\t",     "\n", "\r",
                     "\"",   "'", "\\", "#",    ": ",     ", ",     "[",  "}",
                     "*",    "&", "é",  "\x1b", "\u00a0", "\u2028", "😀"};
  std::mt19937_64 random(1);
  const auto name = [&] {
    std::string text;
    for (auto length = random() % 4; length > 0; --length) {
      text += pieces[random() % pieces.size()];
    }
    return text;
  };
  for (int trial = 0; trial < 100; ++trial) {
    Config config{.data_file = "/t.csv" + name(),
                  .data = {.count = name(),
                           .variables = Texts{name(), name()},
                           .levels = {{name(), {name(), name()}}},
                           .missing_codes = {name()},
                           .missing_codes_by_variable = {{name(), {name()}}}}};
    config.conjugate.alpha = std::lognormal_distribution(0.0, 20.0)(random);
    const Config again = load(to_yaml(config));
    ASSERT_EQ(again.data_file, config.data_file);
    ASSERT_EQ(again.data, config.data) << to_yaml(config);
    ASSERT_EQ(again.conjugate.alpha, config.conjugate.alpha);
  }
}

TEST_F(ConfigTest, DamagedFilesAreReadOrRefused) {
  const std::string sound = to_yaml(load(minimal, {"search.require=[[a,b]]", "data.levels.a=[1]"}));
  const std::string symbols = "[]{},:#&*!|>'\"%@`-? \t\n\\\xff";
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    std::string yaml = sound;
    for (int change = 0; change <= trial % 3; ++change) {
      yaml[random() % yaml.size()] = symbols[random() % symbols.size()];
    }
    const std::string outcome = refusal(yaml);
    EXPECT_TRUE(outcome == "accepted" || outcome.starts_with((scratch / "c.yaml").string()))
        << outcome;
  }
}

}  // namespace
}  // namespace primejump
