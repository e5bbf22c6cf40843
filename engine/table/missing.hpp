#pragma once

#include <primejump/table/read_table.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// Sets SheetValue::missing for empty fields and the declared codes.
void mark_missing(Sheet& sheet, const ReadOptions& options);

/// Stops at a value that was not declared but looks like a code for a missing one, such as N/A,
/// or -99 among 1 and 2.
void check_undeclared_codes(const Sheet& sheet, const SheetColumn& column, Notes& notes);

}  // namespace primejump
