#pragma once

#include <vector>

#include "table/sheet.hpp"

namespace primejump {

/// The number of cases in each row. Stops unless all are numbers that can be read one way, and
/// whole ones unless they are weights.
[[nodiscard]] std::vector<double> parse_counts(const Sheet& sheet, const SheetColumn& column,
                                               bool are_weights);

}  // namespace primejump
