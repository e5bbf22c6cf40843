#include <algorithm>
#include <cstddef>
#include <iterator>

#include <fmt/core.h>

#include <primejump/parameters/predict.hpp>

#include "io/csv_cells.hpp"
#include "io/new_rows.hpp"
#include "table/missing.hpp"
#include "table/records.hpp"

namespace primejump {
namespace {

/// A sheet skips a row whose fields are all blank, but here that too is a question.
void restore_blank_rows(Sheet& sheet, const TextFile& file, Notes& notes) {
  std::vector<std::uint32_t> lines;
  RecordReader reader(file.text, sheet.layout.separator);
  for (Record record; reader.next(record);) {
    // In a file of one column, an empty line between two rows is a row too.
    const bool is_row = record.written.empty()
                            ? sheet.columns.size() == 1 && !sheet.lines.empty() &&
                                  std::cmp_less(record.line, sheet.lines.back())
                            : record.fields.size() == sheet.columns.size();
    if (record.line > sheet.layout.header_line && record.filled() == 0 && is_row) {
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
          fmt::format("{}{}", separator, stays_bare ? value.text : copied_cell(value.text)));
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
                      const std::optional<std::vector<std::string>>& given, EmptyRows empty_rows) {
  RowFile result;
  const ReadOptions& options = analysis.config().data;
  const TextFile text = read_text_file(file, options.encoding);
  Sheet sheet = read_sheet(text, recognise_layout(text, options.separator), result.notes);
  if (empty_rows == EmptyRows::keep &&
      column_called(sheet, analysis.table().reading().count_column) == nullptr) {
    restore_blank_rows(sheet, text, result.notes);
  }
  mark_missing(sheet, options);
  result.rows = code_new_rows(analysis, sheet, targets, given, result.notes);
  result.lines = copy_lines(sheet);
  return result;
}

}  // namespace primejump
