#include "io/new_rows.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>

#include "table/counts.hpp"
#include "table/levels.hpp"
#include "text.hpp"

namespace primejump {
namespace {

std::vector<std::string> columns_of_file(const Config& config) {
  const TextFile file = read_text_file(config.data_file, config.data.encoding);
  Notes already_given;
  const Sheet sheet =
      read_sheet(file, recognise_layout(file, config.data.separator), already_given);
  std::vector<std::string> names(sheet.columns.size());
  std::ranges::transform(sheet.columns, names.begin(), &SheetColumn::name);
  return names;
}

/// A column that is no variable may be the data's own identifier or constant. Any other is more
/// likely a slip, which would silently change the predictions.
void check_other_columns(const Analysis& analysis, const Sheet& sheet, const SheetColumn* count,
                         std::vector<std::string> data_columns) {
  const std::vector<std::string> names = analysis.table().variable_names();
  for (const SheetColumn& column : sheet.columns) {
    if (!column.named || &column == count || std::ranges::count(names, column.name) > 0) {
      continue;
    }
    if (data_columns.empty() && std::filesystem::is_regular_file(analysis.config().data_file)) {
      data_columns = columns_of_file(analysis.config());
    }
    if (std::ranges::count(data_columns, column.name) == 0) {
      throw InputError(fmt::format(
          "{}: the column {} is not a variable of the data. {} To carry other columns along, name "
          "the variables to use with --given.",
          sheet.file, in_quotes(column.name), suggestion(column.name, names)));
    }
  }
}

}  // namespace

const SheetColumn* column_called(const Sheet& sheet, const std::string& name) {
  const auto found = std::ranges::find(sheet.columns, name, &SheetColumn::name);
  return found == sheet.columns.end() ? nullptr : &*found;
}

NewRows code_new_rows(const Analysis& analysis, const Sheet& sheet,
                      const std::vector<std::string>& targets,
                      const std::optional<std::vector<std::string>>& given, Notes& notes,
                      std::vector<std::string> data_columns) {
  const Table& table = analysis.table();
  const std::vector<std::string> names = table.variable_names();
  NewRows rows{.targets = find_variables(targets, names),
               .given = find_variables(given.value_or(std::vector<std::string>()), names)};
  const SheetColumn* count = column_called(sheet, table.reading().count_column);
  if (!given) {
    check_other_columns(analysis, sheet, count, std::move(data_columns));
  }
  rows.counts = count != nullptr ? parse_counts(sheet, *count, true).of_row
                                 : std::vector(sheet.row_count(), 1.0);
  rows.columns.resize(names.size());
  ReadOptions options = analysis.config().data;
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    const SheetColumn* column = column_called(sheet, names[variable]);
    if (column == nullptr && rows.given.contains(variable)) {
      throw InputError(fmt::format("{}: there is no column {}. Add it, or leave it out of --given.",
                                   sheet.file, in_quotes(names[variable])));
    }
    if (column != nullptr && !given && !rows.targets.contains(variable)) {
      rows.given.insert(variable);
    }
    if (column != nullptr && (rows.given.contains(variable) || rows.targets.contains(variable))) {
      options.levels = {{names[variable], table.variables()[variable].levels}};
      const Coding coding = code_levels(sheet, *column, options, notes);
      rows.columns[variable].resize(sheet.row_count());
      for (std::size_t row = 0; row < sheet.row_count(); ++row) {
        rows.columns[variable][row] = coding.at(row);
      }
    }
  }
  return rows;
}

}  // namespace primejump
