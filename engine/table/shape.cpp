#include "table/shape.hpp"

#include <algorithm>
#include <set>
#include <string>

#include <fmt/core.h>

#include "table/messages.hpp"
#include "table/profile.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

bool holds_own_name(const SheetColumn& column) {
  return std::ranges::count(column.values, column.name, &SheetValue::text) > 0;
}

// pandas numbers the columns of an array from 0.
bool has_numbered_columns(const Sheet& sheet) {
  std::size_t next = 0;
  for (const SheetColumn& column : sheet.columns) {
    if (column.named && column.name != std::to_string(next++)) {
      return false;
    }
  }
  return next > 3;
}

std::size_t repeated_header_row(const Sheet& sheet, const SheetColumns& columns) {
  std::size_t row = 0;
  const auto has_name = [&](const SheetColumn* column) {
    return column->at(row).text == column->name;
  };
  while (row < sheet.row_count() && !std::ranges::all_of(columns, has_name)) {
    ++row;
  }
  return row;
}

}  // namespace

void check_header_present(const Sheet& sheet, const ReadOptions& options) {
  if (options.variables || has_numbered_columns(sheet)) {
    return;
  }
  ShortList like_data;
  bool has_number = false;
  std::size_t named = 0;
  for (const SheetColumn& column : sheet.columns) {
    const bool is_number =
        parse_number(column.name) && column.name != options.count && Profile(column).is_numeric();
    if (is_number || holds_own_name(column)) {
      like_data.add(in_quotes(column.name));
    }
    has_number = has_number || is_number;
    named += column.named ? 1 : 0;
  }
  if (2 * like_data.size() + (has_number ? 1 : 0) > named) {
    stop(sheet.file, sheet.layout.header_line,
         fmt::format("the column names ({}) look like the data below them. The file needs one "
                     "line of names, at the top only, and a column for each variable. If these "
                     "are the names, list them in data.variables.",
                     like_data.text()));
  }
}

void check_not_cross_tabulated(const Sheet& sheet) {
  SheetColumns labels;
  ShortList counts;
  std::size_t distinct_counts = 0;
  double highest = 0;
  for (const SheetColumn& column : sheet.columns) {
    const Profile profile(column);
    if (labels.empty() || (counts.empty() && !profile.is_numeric())) {
      labels.push_back(&column);
    } else if (profile.is_whole_and_not_negative()) {
      counts.add(in_quotes(column.name));
      distinct_counts += profile.distinct;
      highest = std::max(highest, profile.highest);
    } else if (profile.distinct > 0) {
      return;
    }
  }
  const bool varied = 2 * distinct_counts > counts.size() * sheet.row_count();
  const bool short_and_worded = sheet.row_count() <= 20 && !Profile(*labels.front()).is_numeric();
  if (counts.size() < 2 || highest <= 2 || !(varied || short_and_worded)) {
    return;
  }
  const auto hashes = hash_rows(sheet, labels);
  if (std::set(hashes.begin(), hashes.end()).size() == hashes.size()) {
    stop(sheet.file, sheet.layout.header_line,
         fmt::format("this looks like a cross-tabulation, with counts under {}. Write one row per "
                     "cell, with one column of counts: as.data.frame(x) in R, melt in pandas. If "
                     "each row is one case, list the columns in data.variables.",
                     counts.text()));
  }
}

void check_rows_are_data(const Sheet& sheet, const SheetColumns& variables,
                         const ReadOptions& options) {
  const auto is_declared = [&](const auto* column) {
    return options.levels.contains(column->name);
  };
  if (variables.size() < 2 || std::ranges::any_of(variables, is_declared)) {
    return;
  }
  const auto refuse = [&](std::size_t row, std::string_view problem) {
    const SheetColumn& first = *variables.front();
    stop(sheet.file, sheet.lines[row],
         fmt::format("the row with {} in column {} {}. Delete it; if it is data, list that "
                     "column's levels in data.levels.",
                     in_quotes(first.at(row).text), in_quotes(first.name), problem));
  };
  if (const auto row = repeated_header_row(sheet, variables); row < sheet.row_count()) {
    refuse(row, "repeats the header");
  }
  for (const std::size_t row : {std::size_t{0}, sheet.row_count() - 1}) {
    const auto stands_alone = [&](const SheetColumn* column) {
      return column->at(row).rows == 1 && !column->at(row).missing &&
             sheet.row_count() >= 3 * column->values.size();
    };
    if (std::ranges::all_of(variables, stands_alone)) {
      refuse(row, "shares no value with any other, like a second header or a footer");
    }
  }
}

}  // namespace primejump
