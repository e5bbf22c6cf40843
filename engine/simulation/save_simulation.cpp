#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <primejump/graphs/notation.hpp>
#include <primejump/simulation/simulation_files.hpp>
#include <primejump/version.hpp>

#include "io/csv_cells.hpp"
#include "io/manifest.hpp"
#include "io/names.hpp"
#include "io/yaml.hpp"

namespace primejump {
namespace {

using Json = nlohmann::ordered_json;

std::string count_column(const Table& table) {
  std::string name = "count";
  while (std::ranges::count(table.variables(), name, &Variable::name) > 0) {
    name += '_';
  }
  return name;
}

std::string data_csv(const Table& table) {
  std::string csv;
  std::vector<std::vector<std::string>> cells;
  for (const Variable& variable : table.variables()) {
    csv += label_cell(variable.name) + ',';
    std::ranges::transform(variable.levels, std::back_inserter(cells.emplace_back()),
                           [](const std::string& level) { return label_cell(level) + ','; });
  }
  csv += count_column(table) + '\n';
  for (std::size_t row = 0; row < table.counts().size(); ++row) {
    for (int variable = 0; variable < table.variable_count(); ++variable) {
      csv += cells[variable][table.column(variable)[row]];
    }
    csv += number_cell(table.counts()[row]) + '\n';
  }
  return csv;
}

// The levels are listed, since a sample can miss some.
std::string config_yaml(const Simulation& simulation) {
  const auto quote = [](const std::string& label) { return quote_yaml(label_as_read(label)); };
  std::string yaml = fmt::format(
      "# Searches the data that were simulated from the model in truth.json.\n"
      "search:\n  space: {}\ndata:\n  file: data.csv\n  count: {}\n  missing_codes: [\"\"]\n"
      "  levels:\n",
      name_of(simulation.space()), count_column(simulation.table));
  for (const Variable& variable : simulation.table.variables()) {
    std::vector<std::string> levels(variable.levels.size());
    std::ranges::transform(variable.levels, levels.begin(), quote);
    yaml += fmt::format("    {}: [{}]\n", quote(variable.name), fmt::join(levels, ", "));
  }
  return yaml;
}

Json settings_json(const SimulationOptions& options) {
  Json settings{{"seed", options.seed}, {"effect", options.effect}};
  if (options.model) {
    settings["model"] = *options.model;
    return settings;
  }
  settings["space"] = name_of(options.random.space);
  settings["max_order"] = options.random.max_order;
  if (options.random.degree) {
    settings["degree"] = *options.random.degree;
  }
  if (options.random.density) {
    settings["density"] = *options.random.density;
  }
  return settings;
}

std::string truth_json(const Simulation& simulation) {
  const std::vector<std::string> names = simulation.table.variable_names();
  const auto names_in = [&names](const VariableSet& term) {
    Json list = Json::array();
    std::for_each(term.begin(), VariableSet::end(), [&](int one) { list.push_back(names[one]); });
    return list;
  };
  Json truth{{"format", 1},
             {"version", version()},
             {"settings", settings_json(simulation.options)},
             {"n", static_cast<std::int64_t>(simulation.table.total())},
             {"model", format_generators(simulation.model.generators(), names)},
             {"variables", Json::array()},
             {"generators", Json::array()},
             {"edges", Json::array()},
             {"parameters", Json::array()}};
  for (const Variable& variable : simulation.table.variables()) {
    truth["variables"].push_back({{"name", variable.name}, {"levels", variable.levels}});
  }
  for (const VariableSet& generator : simulation.model.generators()) {
    truth["generators"].push_back(names_in(generator));
  }
  for (const Effect& effect : simulation.effects) {
    if (effect.variables.size() == 2) {
      truth["edges"].push_back(names_in(effect.variables));
    }
    truth["parameters"].push_back(
        {{"variables", names_in(effect.variables)}, {"values", effect.values}});
  }
  return truth.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

OutputFiles::Saved save(const Simulation& simulation, const std::filesystem::path& directory,
                        OutputFiles::Overwrite overwrite) {
  const std::array contents{data_csv(simulation.table), config_yaml(simulation),
                            truth_json(simulation)};
  return OutputFiles(directory, {"data.csv", "config.yaml", "truth.json"},
                     checksum(contents.back()), overwrite)
      .save(contents, false);
}

}  // namespace primejump
