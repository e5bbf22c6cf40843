#include "table/selection.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "table/messages.hpp"
#include "table/profile.hpp"

namespace primejump {
namespace {

[[noreturn]] void refuse_shared_name(const Sheet& sheet, const std::string& name) {
  stop(sheet.file, sheet.layout.header_line,
       fmt::format("more than one column is called {}. Rename them, or leave them out of "
                   "data.variables.",
                   in_quotes(name)));
}

bool is_listed(const std::string& name, const ReadOptions& options) {
  return options.variables && std::ranges::count(*options.variables, name) > 0;
}

void check_variable_list(const Sheet& sheet, const std::vector<std::string>& names) {
  if (names.empty()) {
    throw SettingError("data.variables", "the list is empty. Name the columns to analyse.");
  }
  std::set<const SheetColumn*> seen;
  for (const std::string& name : names) {
    if (!seen.insert(&find_column(sheet, name, "data.variables")).second) {
      throw SettingError("data.variables", fmt::format("{} is listed twice.", in_quotes(name)));
    }
  }
}

SheetColumns listed_columns(const Sheet& sheet, const SheetColumn* count,
                            const std::vector<std::string>& names, Notes& notes) {
  SheetColumns columns;
  for (const std::string& name : names) {
    columns.push_back(&find_column(sheet, name, "data.variables"));
  }
  ShortList unused;
  for (const SheetColumn& column : sheet.columns) {
    if (&column != count && std::ranges::count(columns, &column) == 0) {
      unused.add(in_quotes(column.name));
    }
  }
  if (!unused.empty()) {
    notes.push_back(fmt::format("Set aside as not in data.variables: {}.", unused.text("column")));
  }
  return columns;
}

SheetColumns remaining_columns(const Sheet& sheet, const SheetColumn* count, Notes& notes) {
  SheetColumns columns;
  std::set<std::string> names;
  for (const SheetColumn& column : sheet.columns) {
    if (column.named && !names.insert(column.name).second) {
      refuse_shared_name(sheet, column.name);
    }
    if (&column == count) {
      continue;
    }
    if (column.named || Profile(column).distinct == 0) {
      columns.push_back(&column);
    } else if (column.identifies_rows() && (columns.empty() || Profile(column).numbers_rows())) {
      notes.push_back(fmt::format("Set aside as row names: {}.", in_quotes(column.name)));
    } else {
      stop(sheet.file, sheet.layout.header_line,
           fmt::format("{0} has values, such as {1}, but no name. Name it in the file, or choose "
                       "the columns in data.variables, where it is called '{0}'.",
                       column.name, in_quotes(column.values.back().text)));
    }
  }
  return columns;
}

bool looks_like_labels(const SheetColumn& column, const Profile& profile, bool rows_are_cells) {
  if (rows_are_cells) {
    return column.identifies_rows() && profile.rows >= 4;
  }
  return (column.identifies_rows() && profile.rows >= 8) || profile.distinct > 100 ||
         (profile.distinct > 20 && 2 * profile.distinct > profile.rows);
}

void check_categorical(const Sheet& sheet, const SheetColumns& columns, bool rows_are_cells,
                       const ReadOptions& options) {
  if (rows_are_cells && columns.size() == 1) {
    return;  // A one-way table has a different level on every row.
  }
  ShortList suspects;
  bool could_be_counts = false;
  for (const SheetColumn* column : columns) {
    const Profile profile(*column);
    if ((profile.looks_measured() || looks_like_labels(*column, profile, rows_are_cells)) &&
        !is_declared_variable(*column, options)) {
      suspects.add(fmt::format("{} ({} values, such as {})", in_quotes(column->name),
                               profile.distinct, in_quotes(column->at(0).text)));
      could_be_counts = could_be_counts || profile.is_whole_and_not_negative();
    }
  }
  if (!suspects.empty()) {
    stop(sheet.file, sheet.lines.front(),
         fmt::format(
             "there seem to be identifiers or measurements, not categories, in {}. List "
             "the columns to analyse in data.variables; any column listed there is taken "
             "as categorical.{}",
             suspects.text("column"),
             could_be_counts && !rows_are_cells ? " Name a column of counts in data.count." : ""));
  }
}

}  // namespace

const SheetColumn& find_column(const Sheet& sheet, const std::string& name,
                               const std::string& key) {
  const auto found = std::ranges::find(sheet.columns, name, &SheetColumn::name);
  if (found == sheet.columns.end()) {
    std::vector<std::string> names(sheet.columns.size());
    std::ranges::transform(sheet.columns, names.begin(), &SheetColumn::name);
    throw SettingError(key, fmt::format("{} has no column {}. {}", sheet.file, in_quotes(name),
                                        suggestion(name, names)));
  }
  if (std::ranges::count(sheet.columns, name, &SheetColumn::name) > 1) {
    refuse_shared_name(sheet, name);
  }
  return *found;
}

bool is_declared_variable(const SheetColumn& column, const ReadOptions& options) {
  // Identifiers are often factors too.
  const bool is_factor = !column.levels.empty() && !column.identifies_rows();
  return is_factor || options.levels.contains(column.name) || is_listed(column.name, options);
}

void check_options(const Sheet& sheet, const ReadOptions& options) {
  if (options.variables) {
    check_variable_list(sheet, *options.variables);
  }
  for (const auto& entry : options.levels) {
    static_cast<void>(find_column(sheet, entry.first, "data.levels"));
  }
  for (const auto& entry : options.missing_codes_by_variable) {
    static_cast<void>(find_column(sheet, entry.first, "data.missing_codes"));
  }
  if (options.count && !options.count->empty() &&
      is_declared_variable(find_column(sheet, *options.count, "data.count"), options)) {
    throw SettingError("data.count",
                       fmt::format("{} cannot be both the count and a variable. Take it out of "
                                   "data.variables and data.levels.",
                                   in_quotes(*options.count)));
  }
}

SheetColumns select_variables(const Sheet& sheet, const SheetColumn* count,
                              const ReadOptions& options, Notes& notes) {
  if (options.variables) {
    return listed_columns(sheet, count, *options.variables, notes);
  }
  SheetColumns columns = remaining_columns(sheet, count, notes);
  check_categorical(sheet, columns, count != nullptr, options);
  return columns;
}

}  // namespace primejump
