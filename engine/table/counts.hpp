#pragma once

#include <vector>

#include "table/sheet.hpp"

namespace primejump {

/// The number of cases in each row. Stops unless all are whole numbers that can be read one way.
[[nodiscard]] std::vector<double> parse_counts(const Sheet& sheet, const SheetColumn& column);

}  // namespace primejump
