#include <algorithm>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "io/csv_cells.hpp"
#include "prior/cells.hpp"
#include "prior/sources.hpp"
#include "table/layout.hpp"
#include "table/patterns.hpp"
#include "table/sheet.hpp"
#include "table/text_file.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr const char* key = "prior.table";

bool is_impossible(const CellPattern& cell, const Table& data) {
  return covers(data.holes().impossible, data.variables(), [&](int variable) {
    return cell.contains(variable) ? static_cast<Table::Level>(cell.at(variable)) : Holes::missing;
  });
}

// primejump's own files guard some names against spreadsheets.
std::string unguarded(const std::string& name, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, name, label_as_read);
  return found == choices.end() || std::ranges::count(choices, name) > 0 ? name : *found;
}

std::vector<std::string> as_spelt_in(const SheetColumn& column, std::vector<std::string> levels) {
  for (std::string& level : levels) {
    if (std::ranges::count(column.values, label_as_read(level), &SheetValue::text) > 0) {
      level = label_as_read(level);
    }
  }
  return levels;
}

}  // namespace

Table read_expert_table(const std::filesystem::path& file, const Table& data,
                        const ReadOptions& reading) {
  if (std::error_code error; !std::filesystem::exists(file, error) && !error) {
    throw SettingError(key, fmt::format("there is no file '{}'. A path in a config starts at the "
                                        "config's folder, and one in --set at the working "
                                        "directory.",
                                        file.string()));
  }
  ReadOptions options{.missing_codes = reading.missing_codes,
                      .encoding = reading.encoding,
                      .allows_fractions = true};
  try {
    const TextFile text = read_text_file(file, options.encoding);
    Notes notes;
    const Sheet sheet = read_sheet(text, recognise_layout(text, std::nullopt), notes);
    // With the data's levels declared, the two files may spell a level as differently as two rows.
    for (const SheetColumn& column : sheet.columns) {
      const auto variable = std::ranges::find(
          data.variables(), unguarded(column.name, data.variable_names()), &Variable::name);
      if (variable != data.variables().end()) {
        options.levels[column.name] = as_spelt_in(column, variable->levels);
      } else if (column.name == data.reading().count_column) {
        options.count = column.name;
      }
    }
    return read_table(file, options);
  } catch (const InputError& error) {
    throw SettingError(key, error.what());
  }
}

PriorPart from_table(const Table& expert, const Table& data) {
  if (expert.holes().has_gaps()) {
    throw SettingError(key, "a row has a missing value. Give every variable a level in every row.");
  }
  VariableSet variables;
  std::vector<int> numbers;
  for (const Variable& variable : expert.variables()) {
    numbers.push_back(find_variable(key, unguarded(variable.name, data.variable_names()), data));
    variables.insert(numbers.back());
  }
  if (data.cell_count(variables) > most_block_cells) {
    throw SettingError(key, fmt::format("its variables have {:g} cells, and the limit is {}. Give "
                                        "a table of fewer variables.",
                                        data.cell_count(variables), with_commas(most_block_cells)));
  }
  const std::vector<int> levels = levels_of(data);
  std::vector<int> cells(expert.counts().size());
  for (int own = 0; own < expert.variable_count(); ++own) {
    std::vector<int> offsets;
    for (const std::string& name : expert.variables()[own].levels) {
      const Variable& variable = data.variables()[numbers[own]];
      const int level = find_level(key, unguarded(name, variable.levels), variable);
      offsets.push_back(cell_of({{numbers[own], level}}, variables, levels));
    }
    for (std::size_t row = 0; row < cells.size(); ++row) {
      cells[row] += offsets[expert.column(own)[row]];
    }
  }
  std::vector<double> weights(static_cast<std::size_t>(data.cell_count(variables)));
  for (std::size_t row = 0; row < cells.size(); ++row) {
    weights[cells[row]] = expert.counts()[row];
  }
  for (int cell = 0; cell < std::ssize(weights); ++cell) {
    if (weights[cell] > 0) {
      continue;
    }
    // Any filler will do for a cell that is then taken out.
    weights[cell] = expert.total() / static_cast<double>(weights.size());
    if (!is_impossible(pattern_of(cell, variables, levels), data)) {
      throw SettingError(
          key, fmt::format("the cell ({}) is zero or absent, which makes the prior improper. Give "
                           "it a positive weight, or list it in data.structural_zeros if it "
                           "cannot occur.",
                           format_cell(pattern_of(cell, variables, levels), data)));
    }
  }
  return {.blocks = {{.variables = variables, .weights = std::move(weights)}},
          .terms = {variables}};
}

}  // namespace primejump
