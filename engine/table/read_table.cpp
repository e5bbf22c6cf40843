#include <primejump/table/read_table.hpp>

#include <utility>

#include "table/count_column.hpp"
#include "table/counts.hpp"
#include "table/declared_cells.hpp"
#include "table/false_gaps.hpp"
#include "table/layout.hpp"
#include "table/levels.hpp"
#include "table/memory_sheet.hpp"
#include "table/missing.hpp"
#include "table/selection.hpp"
#include "table/shape.hpp"
#include "table/sheet.hpp"
#include "table/tabulate.hpp"
#include "table/text_file.hpp"
#include "table/totals.hpp"

namespace primejump {
namespace {

Sheet load_sheet(const std::filesystem::path& path, const ReadOptions& options, Notes& notes) {
  const TextFile file = read_text_file(path, options.encoding);
  Sheet sheet = read_sheet(file, recognise_layout(file, options.separator), notes);
  mark_missing(sheet, options);
  return sheet;
}

Table interpret(const Sheet& sheet, const ReadOptions& options, Reading reading) {
  check_options(sheet, options);

  const SheetColumn* count = find_count_column(sheet, options, reading.notes);
  const SheetColumns variables = select_variables(sheet, count, options, reading.notes);
  if (sheet.is_file) {
    check_rows_are_data(sheet, variables, options);
  }
  const Counts counts = count != nullptr
                            ? parse_counts(sheet, *count, options.allows_fractions)
                            : Counts{.of_row = std::vector<double>(sheet.row_count(), 1)};
  check_no_totals(sheet, variables, count, counts.of_row, options);

  std::vector<Coding> codings;
  codings.reserve(variables.size());
  for (const SheetColumn* column : variables) {
    codings.push_back(code_levels(sheet, *column, options, reading.notes));
  }
  if (options.missing == Missing::integrate) {
    check_gaps_are_missing(sheet, codings, counts);
  }
  check_declared_cells(sheet, codings, counts, options);
  reading.file = sheet.file;
  reading.layout = (sheet.is_file ? describe_separator(sheet.layout.separator) : "in memory") +
                   (count != nullptr ? ", one row per cell" : ", one row per case");
  reading.count_column = count != nullptr ? count->name : "";
  return tabulate(sheet, std::move(codings), counts.of_row, options, std::move(reading));
}

}  // namespace

Table read_table(const std::filesystem::path& file, const ReadOptions& options) {
  Reading reading;
  const Sheet sheet = load_sheet(file, options, reading.notes);
  check_header_present(sheet, options);
  return interpret(sheet, options, std::move(reading));
}

Table make_table(std::span<const Column> columns, const ReadOptions& options) {
  return interpret(make_sheet(columns, options, "the data"), options, {});
}

}  // namespace primejump
