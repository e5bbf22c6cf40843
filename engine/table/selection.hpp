#pragma once

#include <string>

#include <primejump/table/read_table.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// Throws SettingError if the options contradict each other or name a column that isn't there.
void check_options(const Sheet& sheet, const ReadOptions& options);

/// The one column with this name, which the setting `key` gave.
[[nodiscard]] const SheetColumn& find_column(const Sheet& sheet, const std::string& name,
                                             const std::string& key);

/// Whether data.variables or data.levels says that the column is a variable.
[[nodiscard]] bool is_declared_variable(const SheetColumn& column, const ReadOptions& options);

/// The columns that become variables. Stops at one that looks like an identifier or a measurement.
/// `count` is null when a row is a case.
[[nodiscard]] SheetColumns select_variables(const Sheet& sheet, const SheetColumn* count,
                                            const ReadOptions& options, Notes& notes);

}  // namespace primejump
