#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <primejump/benchmark/benchmark.hpp>
#include <primejump/io/output_directory.hpp>

#include "benchmark/reference_file.hpp"
#include "io/config_layers.hpp"
#include "io/entries.hpp"
#include "io/files.hpp"
#include "io/manifest.hpp"
#include "simulation/read_simulation.hpp"
#include "text.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Kind = YamlValue::Kind;
using Texts = std::vector<std::string>;

constexpr int most_seeds = 10'000;
constexpr double largest_budget = 1e12;
constexpr double longest_reference = 1000;
// A config must name a data file, even where none is read.
constexpr const char* no_file = "simulation";

// Splits the overrides into the benchmark's own keys, as a map, and the settings of searches.
std::pair<YamlValue, Texts> split_overrides(std::span<const std::string> overrides) {
  YamlValue own{.kind = Kind::map};
  Texts settings;
  for (const std::string& assignment : overrides) {
    const std::size_t equals = assignment.find('=');
    const std::string key = trim(assignment.substr(0, equals));
    if (equals == std::string::npos || key.empty() || key.find('.') != std::string::npos) {
      settings.push_back(assignment);
      continue;
    }
    std::erase_if(own.items, [&key](const YamlValue& item) { return item.key == key; });
    try {
      own.items.push_back(parse_yaml(assignment.substr(equals + 1)));
    } catch (const YamlError& error) {
      throw InputError(fmt::format("--set {}: {}", key, error.what()));
    }
    own.items.back().key = key;
  }
  return {std::move(own), std::move(settings)};
}

// Refuses the settings that would otherwise be ignored. Without `data_remedy`, data.* is allowed.
void refuse_ignored(std::span<const Field> layer, std::span<const std::string> overrides,
                    std::string_view data_remedy = "") {
  const Config config = load_layered_config(no_file, layer, overrides);
  const std::vector<std::pair<std::string_view, std::string_view>> remedies{
      {"search.seed", "Use the benchmark's 'seeds'."},
      {"search.seconds", "Use the benchmark's 'seconds'."},
      {"search.steps", "Use the benchmark's 'steps'."},
      {"output.directory", "Use the benchmark's 'output'."},
      {"data.", data_remedy}};
  for (const auto& [key, origin] : config.origins) {
    for (const auto& [start, remedy] : remedies) {
      if (key.starts_with(start) && !remedy.empty()) {
        throw InputError(fmt::format("{} {}: this would have no effect. {}", origin, key, remedy));
      }
    }
  }
}

std::vector<std::uint64_t> read_seeds(const std::optional<Field>& field) {
  if (field && field->is(Kind::list)) {
    std::set<std::uint64_t> seeds;
    for (const Field& seed : field->list("")) {
      seeds.insert(seed.integer<std::uint64_t>());
    }
    if (seeds.empty() || seeds.size() != field->list("").size()) {
      field->expected("one or more different seeds");
    }
    return {seeds.begin(), seeds.end()};
  }
  const int count = field ? field->integer<int>() : 3;
  if (field && (count < 1 || count > most_seeds)) {
    field->expected(fmt::format("a number of seeds from 1 to {}, or a list of seeds", most_seeds));
  }
  std::vector<std::uint64_t> seeds(count);
  std::iota(seeds.begin(), seeds.end(), 1);
  return seeds;
}

void read_budgets(const Entries& entries, Benchmark& benchmark) {
  entries.refuse_together("seconds", {"steps"});
  const auto steps = entries.find("steps");
  const auto field = steps ? steps : entries.find("seconds");
  benchmark.unit = steps ? Benchmark::Unit::steps : Benchmark::Unit::seconds;
  auto& budgets = benchmark.budgets;
  if (!field) {
    budgets = {0.1, 0.3, 1, 3};
    return;
  }
  for (const Field& item : one_or_many(*field)) {
    budgets.push_back(steps ? static_cast<double>(item.integer<std::int64_t>()) : item.number());
  }
  if (budgets.empty() || budgets.front() <= 0 || budgets.back() > largest_budget ||
      std::ranges::adjacent_find(budgets, std::greater_equal{}) != budgets.end()) {
    field->expected(fmt::format("a number above 0 and up to {:g}, or an increasing list of them",
                                largest_budget));
  }
}

Reference choose_reference(const std::optional<Field>& field, const Analysis& analysis) {
  const Texts words{"auto", "enumerate", "run", "none"};
  const std::string word = field ? lower_case(field->text()) : words.front();
  const auto found = std::ranges::find(words, word);
  if (field && found == words.end()) {
    if (word.find_first_of("./") == std::string::npos) {
      field->fail(fmt::format("{} is neither a choice nor a JSON file. {}", in_quotes(word),
                              suggestion(word, words)));
    }
    return read_reference(*field, analysis);
  }
  const auto kind = static_cast<ReferenceKind>(found - words.begin());
  if (field && kind == ReferenceKind::enumerate) {
    Config config = analysis.config();
    config.search.sampler = Sampler::enumerate;
    try {
      Analysis(config, analysis.table()).check();
    } catch (const InputError&) {
      field->fail("the space is too large to enumerate. Use run, or name a result.json.");
    }
  }
  return {.kind = kind};
}

// What all the tables share.
struct Common {
  std::vector<Field> layers{};
  std::vector<Field> samplers{};
  Texts overrides{};
  int threads = 1;
};

// Gives the settings of a search from the layers that apply to it.
struct Source {
  fs::path input = no_file;
  std::optional<Space> space{};

  [[nodiscard]] Config configure(std::span<const Field> layers, const Common& common) const {
    Config config = load_layered_config(input, layers, common.overrides);
    config.search.threads = common.threads;
    if (space && !config.origins.contains("search.space")) {
      config.problem.space = *space;
    }
    return config;
  }
};

void check_table_name(const Field& field) {
  const std::string name = lower_case(field.name());
  if (name.empty() || name.size() > 60 || name.find_first_of(".-") == 0 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") != std::string::npos) {
    field.fail(
        "a table's name goes into the names of files. Use up to 60 letters, digits, '_', '-' and "
        "'.', and start with a letter or digit.");
  }
}

BenchmarkTable read_benchmark_table(const Field& field, const Common& common) {
  check_table_name(field);
  const YamlValue nothing;
  const bool is_path = field.is(Kind::scalar);
  const Entries entries(is_path ? Field(nothing, "", "") : field,
                        {"input", "simulate", "settings", "reference", "best_log_evidence"},
                        "input: survey.csv");
  entries.refuse_together("input", {"simulate"});
  const auto input = is_path ? field : entries.find("input");
  const auto recipe = entries.find("simulate");
  std::vector<Field> layers = common.layers;
  if (const auto settings = entries.find("settings")) {
    refuse_ignored({&*settings, 1}, {}, recipe ? "A simulated table is not read from a file." : "");
    layers.push_back(*settings);
  }

  Source source;
  std::optional<Simulation> simulation;
  if (input) {
    source.input = existing_file(*input);
  } else if (recipe) {
    simulation = simulate_from(*recipe);
    source.space = simulation->space();
  } else {
    field.fail("no table is named. Add 'input: survey.csv' or 'simulate: {variables: 20}'.");
  }
  const Config config = source.configure(layers, common);
  BenchmarkTable table{
      .name = field.name(),
      .analysis = simulation ? Analysis(config, std::move(simulation->table)) : Analysis(config)};
  if (table.analysis.table().holes().hides_cases()) {
    field.fail(
        "a benchmark follows the evidence of the best model, which is not known for a table with "
        "missing values or unobserved cells. Set data.missing: drop, or choose another table.");
  }
  table.analysis.check();
  if (simulation) {
    table.truth = simulation->model.graph();
  }
  for (const Field& sampler : common.samplers) {
    layers.push_back(sampler);
    table.configs.push_back(source.configure(layers, common));
    layers.pop_back();
    Analysis(table.configs.back(), table.analysis.table()).check();
  }
  table.reference = choose_reference(entries.find("reference"), table.analysis);
  if (const auto best = entries.find("best_log_evidence")) {
    table.best_log_evidence = best->number();
  }
  return table;
}

std::string fingerprint(const fs::path& file, std::span<const std::string> overrides, int threads,
                        std::span<const BenchmarkTable> tables) {
  std::string parts = read_file(file) + std::to_string(threads);
  for (const std::string& assignment : overrides) {
    parts += checksum(assignment);
  }
  for (const BenchmarkTable& table : tables) {
    for (const Config& config : table.configs) {
      parts += analysis_fingerprint(config, table.analysis.table());
    }
  }
  return checksum(parts);
}

}  // namespace

Benchmark load_benchmark(const fs::path& file, std::span<const std::string> overrides,
                         int threads) {
  const Texts keys{"tables",  "samplers", "settings",         "seeds",
                   "seconds", "steps",    "reference_length", "output"};
  constexpr std::string_view example = "tables: {survey: survey.csv}";
  const std::string file_name = file.string();
  const YamlValue document = read_yaml_file(file);
  const auto [own_overrides, search_overrides] = split_overrides(overrides);
  const Entries in_file(Field(document, "", file_name), keys, example);
  const Entries in_flags(Field(own_overrides, "", ""), keys, example);
  const auto find = [&](std::string_view key) {
    return in_flags.find(key) ? in_flags.find(key) : in_file.find(key);
  };

  Benchmark benchmark{.seeds = read_seeds(find("seeds"))};
  read_budgets(in_flags.find("seconds") || in_flags.find("steps") ? in_flags : in_file, benchmark);
  if (const auto length = find("reference_length")) {
    benchmark.reference_length = length->number();
    if (benchmark.reference_length < 1 || benchmark.reference_length > longest_reference) {
      length->expected(fmt::format("a number from 1 to {}", longest_reference));
    }
  }
  const auto output = find("output");
  benchmark.output_directory =
      output ? path_in(*output) : file.parent_path() / "results" / file.stem();

  Common common{.overrides = search_overrides, .threads = threads};
  if (const auto settings = find("settings")) {
    common.layers.push_back(*settings);
  }
  refuse_ignored(common.layers, common.overrides);
  const YamlValue usual{.key = "default"};
  if (const auto samplers = find("samplers")) {
    common.samplers = samplers->map("cold: {search.start: empty}");
  }
  if (common.samplers.empty()) {
    common.samplers.emplace_back(usual, "", "");
  }
  for (const Field& sampler : common.samplers) {
    refuse_ignored({&sampler, 1}, {},
                   "All samplers share a table: move it to the table's settings.");
    benchmark.samplers.push_back(sampler.name());
  }

  if (const auto tables = find("tables")) {
    for (const Field& table : tables->map("survey: survey.csv")) {
      benchmark.tables.push_back(read_benchmark_table(table, common));
    }
  }
  if (benchmark.tables.empty()) {
    throw InputError(
        fmt::format("{}: tables: no table is named. Add a line such as '{}'.", file_name, example));
  }
  benchmark.fingerprint = fingerprint(file, overrides, threads, benchmark.tables);
  return benchmark;
}

}  // namespace primejump
