#pragma once

#include <primejump/table/read_table.hpp>

#include "table/sheet.hpp"

// Checks that a sheet is one line of names above rows of data. Each throws InputError.
namespace primejump {

/// The first line must not look like the rows below it.
void check_header_present(const Sheet& sheet, const ReadOptions& options);

/// The columns of a sheet without a count column must not be the levels of a variable.
void check_not_cross_tabulated(const Sheet& sheet);

/// No row may be a repeated header, a second line of names or a footer.
void check_rows_are_data(const Sheet& sheet, const SheetColumns& variables,
                         const ReadOptions& options);

}  // namespace primejump
