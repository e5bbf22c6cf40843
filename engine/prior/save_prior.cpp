#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <primejump/io/output_directory.hpp>
#include <primejump/prior/prior_report.hpp>

#include "io/csv_cells.hpp"
#include "io/files.hpp"
#include "loglinear/margins.hpp"
#include "prior/block_design.hpp"
#include "prior/cells.hpp"

namespace primejump {
namespace {

constexpr double most_saved_cells = 1 << 16;

// The blocks as one table, whose total is alpha.
std::string table_csv(const ResolvedPrior& prior, const VariableSet& variables, const Table& data) {
  const std::vector<int> levels = levels_of(data);
  const BlockDesign design(variables, {}, data);
  std::vector<double> weights(design.cell_count(), 1);
  for (const PriorTable::Block& block : prior.table.blocks) {
    for (int cell = 0; const int index : margin_index(levels, variables, block.variables)) {
      weights[cell] *= design.is_possible(cell) ? block.weights[index] : 0;
      ++cell;
    }
  }
  const double scale = prior.used.alpha / std::reduce(weights.begin(), weights.end());
  std::string csv;
  for (const int variable : variables) {
    csv += label_cell(data.variables()[variable].name) + ',';
  }
  csv += std::ranges::count(data.variables(), "weight", &Variable::name) == 0 ? "weight\n"
                                                                              : "probability\n";
  for (int cell = 0; cell < design.cell_count(); ++cell) {
    for (const auto& [variable, level] : pattern_of(cell, variables, levels)) {
      csv += label_cell(data.variables()[variable].levels[level]) + ',';
    }
    csv += number_cell(weights[cell] * scale) + '\n';
  }
  return csv;
}

}  // namespace

OutputFiles::Saved save(const PriorDescription& description, Config config, const Table& table,
                        OutputFiles::Overwrite overwrite) {
  const std::string json = to_json(table, description);
  const std::string fingerprint = analysis_fingerprint(config, table);
  const std::filesystem::path directory = std::exchange(config.output_directory, "results");
  std::vector<std::string> names;
  std::vector<std::string> contents;
  VariableSet variables;
  for (const PriorTable::Block& block : description.prior.table.blocks) {
    variables |= block.variables;
  }
  config.data_file = anchored(config.data_file);
  if (!variables.empty() && table.cell_count(variables) <= most_saved_cells) {
    names.emplace_back("prior.csv");
    contents.push_back(table_csv(description.prior, variables, table));
    config.prior = {.table_file = names.back()};
    config.conjugate.alpha = description.prior.used.alpha;
  } else if (config.prior.table_file) {
    config.prior.table_file = anchored(*config.prior.table_file);
  }
  names.insert(names.end(), {"config.yaml", "prior.json"});
  contents.insert(
      contents.end(),
      {fmt::format("# Run this file to search with the prior.\n{}", to_yaml(config)), json});
  return OutputFiles(directory, std::move(names), fingerprint, overwrite)
      .save(contents, description.interrupted);
}

}  // namespace primejump
