#include <primejump/io/output_directory.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include <primejump/io/report.hpp>
#include <primejump/report/html.hpp>
#include <primejump/version.hpp>

#include "io/files.hpp"
#include "io/manifest.hpp"
#include "parameters/parameter_report.hpp"
#include "sensitivity/report.hpp"
#include "table/patterns.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Overwrite = OutputDirectory::Overwrite;

struct Run {
  const Config& config;
  const Table& table;
  const Result& result;
  const std::string& resolved_config;
};

struct Output {
  const char* name;
  std::string (*contents)(const Run&);
  bool is_of_population = false;
};

template <std::string (*write)(const Population&)>
std::string of_population(const Run& run) {
  return run.result.population ? write(*run.result.population) : "";
}

// result.json is replaced last: whoever finds a new one finds the rest.
constexpr std::array outputs{
    Output{"resolved.yaml", [](const Run& run) { return run.resolved_config; }},
    Output{"models.csv", [](const Run& run) { return models_csv(run.result); }},
    Output{"edges.csv", [](const Run& run) { return edges_csv(run.result); }},
    Output{"terms.csv", [](const Run& run) { return terms_csv(run.result); }},
    Output{"sensitivity.csv", [](const Run& run) { return sensitivity_csv(run.result); }},
    Output{"draws.csv", [](const Run& run) { return draws_csv(run.result); }},
    Output{"parameters.csv", [](const Run& run) { return parameters_csv(run.result); }},
    Output{"parameter_draws.csv", [](const Run& run) { return parameter_draws_csv(run.result); }},
    Output{"population.csv", of_population<population_csv>, true},
    Output{"population.svg", of_population<population_svg>, true},
    Output{"graph.dot", [](const Run& run) { return to_dot(run.result); }},
    Output{"report.html",
           [](const Run& run) { return to_html(run.config, run.table, run.result); }},
    Output{"result.json", [](const Run& run) { return to_json(run.table, run.result); }},
};

std::string resolve(Config config) {
  config.data_file = anchored(config.data_file);
  if (config.prior.table_file) {
    config.prior.table_file = anchored(*config.prior.table_file);
  }
  config.output_directory = ".";
  return fmt::format("# Every setting of a run of primejump {}. Run this file to repeat it.\n{}",
                     version(), to_yaml(config));
}

// An earlier analysis's population must not stay beside these results.
bool needs_population_files(const fs::path& directory, const Table& table) {
  std::error_code error;
  return table.holes().unobserved || (fs::exists(directory / "population.csv", error) &&
                                      !Manifest(directory).entries_for("population.csv").empty());
}

std::vector<Output> chosen_outputs(bool has_population) {
  std::vector<Output> chosen(outputs.begin(), outputs.end());
  std::erase_if(chosen, [=](const Output& one) { return one.is_of_population && !has_population; });
  return chosen;
}

OutputFiles claim_files(const Config& config, const Table& table, Overwrite overwrite,
                        bool has_population) {
  std::vector<std::string> names;
  std::ranges::transform(chosen_outputs(has_population), std::back_inserter(names), &Output::name);
  try {
    return {config.output_directory, std::move(names), analysis_fingerprint(config, table),
            overwrite};
  } catch (const SettingError& error) {
    throw config.locate(error);
  }
}

}  // namespace

std::string analysis_fingerprint(const Config& config, const Table& table) {
  std::string parts = to_yaml({.score = config.score,
                               .conjugate = config.conjugate,
                               .other_alphas = config.other_alphas,
                               .problem = config.problem,
                               .search = config.search,
                               .parameters = config.parameters});
  const auto add = [&parts](auto values) {
    parts += checksum({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
  for (const PriorTable::Block& block : config.conjugate.prior_table.blocks) {
    const std::vector<int> variables(block.variables.begin(), std::end(block.variables));
    add(std::span(variables));
    add(std::span(block.weights));
  }
  add(table.counts());
  for (int index = 0; const Variable& variable : table.variables()) {
    add(std::span(variable.name));
    for (const std::string& level : variable.levels) {
      add(std::span(level));
    }
    add(table.column(index++));
  }
  const Holes& holes = table.holes();
  add(std::span(holes.gappy_counts));
  for (const auto& column : holes.gappy_columns) {
    add(std::span(column));
  }
  for (const CellPattern& pattern : holes.impossible) {
    parts += format_pattern(pattern, table.variables());
  }
  if (holes.unobserved) {
    parts += fmt::format("unobserved {}", format_pattern(*holes.unobserved, table.variables()));
  }
  return checksum(parts);
}

OutputDirectory::OutputDirectory(const Config& config, const Table& table, Overwrite overwrite)
    : config_(config),
      table_(table),
      resolved_config_(resolve(config)),
      has_population_(needs_population_files(config.output_directory, table)),
      files_(claim_files(config, table, overwrite, has_population_)) {}

OutputDirectory::Saved OutputDirectory::save(const Result& result) const {
  const Run run{
      .config = config_, .table = table_, .result = result, .resolved_config = resolved_config_};
  std::vector<std::string> contents;
  std::ranges::transform(chosen_outputs(has_population_), std::back_inserter(contents),
                         [&run](const Output& output) { return output.contents(run); });
  return files_.save(contents, result.stop_reason == StopReason::interrupted);
}

}  // namespace primejump
