#include "simulation/read_simulation.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include <primejump/io/analysis.hpp>
#include <primejump/simulation/simulation_files.hpp>

#include "io/entries.hpp"
#include "io/names.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Kind = YamlValue::Kind;

constexpr int default_variables = 10;
constexpr std::int64_t default_cases = 1000;

std::vector<std::string> read_names(const std::optional<Field>& field) {
  if (!field || !field->is(Kind::list)) {
    return numbered_names(field ? field->integer<int>() : default_variables);
  }
  std::vector<std::string> names;
  for (const Field& name : field->list("")) {
    names.push_back(name.text());
  }
  return names;
}

std::vector<int> read_levels(const std::optional<Field>& field) {
  if (!field) {
    return {2};
  }
  std::vector<int> levels;
  for (const Field& count : one_or_many(*field)) {
    levels.push_back(count.integer<int>());
  }
  return levels;
}

TableShape read_shape(const Entries& entries, std::span<const std::string> overrides) {
  entries.refuse_together("like", {"variables", "levels"});
  const auto like = entries.find("like");
  TableShape shape =
      like ? shape_like(Analysis(load_config(existing_file(*like), overrides)).table())
           : even_shape(read_names(entries.find("variables")), read_levels(entries.find("levels")),
                        default_cases);
  if (const auto cases = entries.find("cases")) {
    shape.cases = cases->integer<std::int64_t>();
  }
  return shape;
}

Space read_space(const Field& field) {
  const std::vector<std::string> words(names_of<Space>.begin(), names_of<Space>.end());
  const auto found = std::ranges::find(words, lower_case(field.text()));
  if (found == words.end()) {
    field.fail(fmt::format("{} is not a choice. {}", in_quotes(field.text()),
                           suggestion(field.text(), words)));
  }
  return static_cast<Space>(found - words.begin());
}

SimulationOptions read_options(const Entries& entries) {
  const std::vector<std::string> random_keys{"space", "degree", "density", "max_order"};
  entries.refuse_together("model", random_keys);
  SimulationOptions options;
  if (const auto model = entries.find("model")) {
    options.model = model->text();
  } else if (entries.find("like") && std::ranges::none_of(random_keys, [&](const auto& key) {
               return entries.find(key).has_value();
             })) {
    options.model = "[]";
  }
  if (const auto space = entries.find("space")) {
    options.random.space = read_space(*space);
  }
  if (const auto degree = entries.find("degree")) {
    options.random.degree = degree->number();
  }
  if (const auto density = entries.find("density")) {
    options.random.density = density->number();
  }
  if (const auto order = entries.find("max_order")) {
    options.random.max_order = order->integer<int>();
  }
  if (const auto effect = entries.find("effect")) {
    options.effect = effect->number();
  }
  if (const auto seed = entries.find("seed")) {
    options.seed = seed->integer<std::uint64_t>();
  }
  return options;
}

// Flags are plain text, but for the two that take a list with commas.
YamlValue flag_value(const std::string& key, const std::string& text) {
  if ((key != "variables" && key != "levels") || text.find(',') == std::string::npos) {
    return {.kind = Kind::scalar, .text = text, .key = key};
  }
  YamlValue list{.kind = Kind::list, .key = key};
  std::istringstream items(text);
  for (std::string item; std::getline(items, item, ',');) {
    list.items.push_back({.kind = Kind::scalar, .text = trim(item)});
  }
  return list;
}

}  // namespace

const std::vector<SimulationKey>& simulation_keys() {
  static const std::vector<SimulationKey> keys{
      {"variables", "N|NAMES", "How many variables (default 10), or their names: a,b,c"},
      {"levels", "N[,N...]", "Levels of every variable (default 2), or of each"},
      {"like", "FILE", "Copy names, levels, cases and margins from a data file or config"},
      {"cases", "N", "Cases to draw (default 1000)"},
      {"model", "MODEL", "The true model, '[a,b][b,c]' or 'a*b + b*c' (default: a random one)"},
      {"space", "SPACE", "Random model: decomposable (default), graphical or hierarchical"},
      {"degree", "X", "Random model: mean number of neighbours (default 2)"},
      {"density", "X", "Random model: share of pairs joined, in place of the degree"},
      {"max_order", "N", "Random model: size of the largest generator (default 3)"},
      {"effect", "X", "Size of the interactions, as a log odds ratio (default 1)"},
      {"seed", "N", "Random seed (default 1)"}};
  return keys;
}

Simulation simulate_from(const Field& settings, std::span<const std::string> overrides) {
  std::vector<std::string> names(simulation_keys().size());
  std::ranges::transform(simulation_keys(), names.begin(), &SimulationKey::name);
  const Entries entries(settings, names, "variables: 20");
  try {
    const SimulationOptions options = read_options(entries);
    return simulate(read_shape(entries, overrides), options);
  } catch (const SettingError& error) {
    if (const auto field = entries.find(error.key())) {
      field->fail(std::string_view(error.what()).substr(error.key().size() + 2));
    }
    settings.fail(error.what());
  }
}

Simulation simulate_from_flags(const std::map<std::string, std::string>& flags,
                               std::span<const std::string> overrides) {
  for (const std::string& assignment : overrides) {
    if (!flags.contains("like") || !trim(assignment).starts_with("data")) {
      throw InputError(fmt::format(
          "--set {}: here --set only takes the data settings for the table of --like. See "
          "'primejump simulate --help' for the settings of a simulation.",
          in_quotes(assignment)));
    }
  }
  YamlValue settings{.kind = Kind::map};
  for (const auto& [key, text] : flags) {
    settings.items.push_back(flag_value(key, text));
  }
  try {
    return simulate_from(Field(settings, "", ""), overrides);
  } catch (const InputError& error) {
    // A value without a file is taken to come from --set, but these have flags of their own.
    const std::string_view message = error.what();
    for (const SimulationKey& key : simulation_keys()) {
      if (const std::string lead = "--set " + key.name + ":"; message.starts_with(lead)) {
        throw InputError(fmt::format("--{}:{}", key.name, message.substr(lead.size())));
      }
    }
    throw;
  }
}

}  // namespace primejump
