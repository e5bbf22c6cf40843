#pragma once

#include <primejump/table/read_table.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// The column of counts, or null when a row is a case. Stops where it could be either: at a
/// column with a count's name and a variable's values, and at one the other way round.
[[nodiscard]] const SheetColumn* find_count_column(const Sheet& sheet, const ReadOptions& options,
                                                   Notes& notes);

}  // namespace primejump
