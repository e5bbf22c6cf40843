#include <algorithm>
#include <cstddef>
#include <iterator>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/predict.hpp>

#include "io/csv_cells.hpp"
#include "table/counts.hpp"
#include "table/levels.hpp"
#include "table/missing.hpp"
#include "table/records.hpp"
#include "text.hpp"

namespace primejump {
namespace {

Sheet open_sheet(const TextFile& file, const ReadOptions& options, Notes& notes) {
  return read_sheet(file, recognise_layout(file, options.separator), notes);
}

/// A sheet skips a row whose fields are all blank, but here that too is a question.
void restore_blank_rows(Sheet& sheet, const TextFile& file, Notes& notes) {
  std::vector<std::uint32_t> lines;
  RecordReader reader(file.text, sheet.layout.separator);
  for (Record record; reader.next(record);) {
    if (record.line > sheet.layout.header_line && record.filled() == 0 &&
        record.fields.size() == sheet.columns.size() && !record.written.empty()) {
      lines.push_back(static_cast<std::uint32_t>(record.line));
    }
  }
  if (lines.empty()) {
    return;
  }
  std::vector<std::uint32_t> all;
  std::ranges::merge(sheet.lines, lines, std::back_inserter(all));
  for (SheetColumn& column : sheet.columns) {
    std::vector codes(all.size(), static_cast<std::uint32_t>(column.values.size()));
    column.values.emplace_back().first_line = lines.front();
    for (std::size_t row = 0, old = 0; old < sheet.row_count(); ++row) {
      if (all[row] == sheet.lines[old]) {
        codes[row] = column.codes[old++];
      }
    }
    column.codes = std::move(codes);
  }
  sheet.lines = std::move(all);
  std::erase_if(notes, [](const std::string& note) { return note.starts_with("Skipped "); });
}

const SheetColumn* find_column(const Sheet& sheet, const std::string& name) {
  const auto found = std::ranges::find(sheet.columns, name, &SheetColumn::name);
  return found == sheet.columns.end() ? nullptr : &*found;
}

/// A column that is no variable may be the data's own identifier or constant. Any other is more
/// likely a slip, which would silently change the predictions.
void check_other_columns(const Analysis& analysis, const Sheet& sheet, const SheetColumn* count) {
  const std::vector<std::string> names = analysis.table().variable_names();
  const Config& config = analysis.config();
  std::optional<Sheet> data;
  for (const SheetColumn& column : sheet.columns) {
    if (!column.named || &column == count || std::ranges::count(names, column.name) > 0) {
      continue;
    }
    if (!data && std::filesystem::is_regular_file(config.data_file)) {
      Notes already_given;
      data = open_sheet(read_text_file(config.data_file, config.data.encoding), config.data,
                        already_given);
    }
    if (!data || find_column(*data, column.name) == nullptr) {
      throw InputError(fmt::format(
          "{}: the column {} is not a variable of the data. {} To carry other columns along, name "
          "the variables to use with --given.",
          sheet.file, in_quotes(column.name), suggestion(column.name, names)));
    }
  }
}

std::vector<std::string> copy_lines(const Sheet& sheet) {
  std::vector<std::string> lines(sheet.row_count() + 1);
  std::vector<std::string> cells;
  for (const SheetColumn& column : sheet.columns) {
    const char* separator = &column == sheet.columns.data() ? "" : ",";
    lines.front().append(separator).append(text_cell(column.named ? column.name : ""));
    cells.clear();
    for (const SheetValue& value : column.values) {
      const bool stays_bare = value.text.empty() || (value.text == "NA" && !value.quoted);
      cells.push_back(
          fmt::format("{}{}", separator, stays_bare ? value.text : label_cell(value.text)));
    }
    for (std::size_t row = 0; row < sheet.row_count(); ++row) {
      lines[row + 1] += cells[column.codes[row]];
    }
  }
  return lines;
}

}  // namespace

RowFile read_new_rows(const Analysis& analysis, const std::filesystem::path& file,
                      const std::vector<std::string>& targets,
                      const std::optional<std::vector<std::string>>& given) {
  const Table& table = analysis.table();
  const std::vector<std::string> names = table.variable_names();
  RowFile result{
      .rows = {.targets = find_variables(targets, names),
               .given = find_variables(given.value_or(std::vector<std::string>()), names)}};
  NewRows& rows = result.rows;
  ReadOptions options = analysis.config().data;
  const TextFile text = read_text_file(file, options.encoding);
  Sheet sheet = open_sheet(text, options, result.notes);
  const SheetColumn* count = find_column(sheet, table.reading().count_column);
  if (count == nullptr) {
    restore_blank_rows(sheet, text, result.notes);
  }
  mark_missing(sheet, options);
  if (!given) {
    check_other_columns(analysis, sheet, count);
  }
  rows.counts = count != nullptr ? parse_counts(sheet, *count, true).of_row
                                 : std::vector(sheet.row_count(), 1.0);
  rows.columns.resize(names.size());
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    const SheetColumn* column = find_column(sheet, names[variable]);
    if (column == nullptr && rows.given.contains(variable)) {
      throw InputError(fmt::format("{}: there is no column {}. Add it, or leave it out of --given.",
                                   sheet.file, in_quotes(names[variable])));
    }
    if (column != nullptr && !given && !rows.targets.contains(variable)) {
      rows.given.insert(variable);
    }
    if (column != nullptr && (rows.given.contains(variable) || rows.targets.contains(variable))) {
      options.levels = {{names[variable], table.variables()[variable].levels}};
      const Coding coding = code_levels(sheet, *column, options, result.notes);
      rows.columns[variable].resize(sheet.row_count());
      for (std::size_t row = 0; row < sheet.row_count(); ++row) {
        rows.columns[variable][row] = coding.at(row);
      }
    }
  }
  result.lines = copy_lines(sheet);
  return result;
}

}  // namespace primejump
