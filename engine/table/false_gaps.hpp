#pragma once

#include <span>

#include "table/counts.hpp"
#include "table/levels.hpp"
#include "table/sheet.hpp"

namespace primejump {

/// Stops at gaps that seem not to be missing values: boxes left unticked, labels written only where
/// they change, and the labels of subtotals. Columns that data.levels lists are taken on trust.
void check_gaps_are_missing(const Sheet& sheet, std::span<const Coding> codings,
                            const Counts& counts);

}  // namespace primejump
