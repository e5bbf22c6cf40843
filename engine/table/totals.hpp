#pragma once

#include <span>

#include <primejump/table/read_table.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// Stops at rows that add up other rows, which would count their cases twice. Columns that are not
/// among the `variables` are searched too. `count` is null when a row is a case.
void check_no_totals(const Sheet& sheet, const SheetColumns& variables, const SheetColumn* count,
                     std::span<const double> counts, const ReadOptions& options);

}  // namespace primejump
