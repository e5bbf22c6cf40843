#pragma once

#include <span>
#include <vector>

#include <primejump/table/read_table.hpp>

#include "table/levels.hpp"
#include "table/sheet.hpp"

namespace primejump {

/// The table of a sheet's usable rows, without the variables that are constant in them.
[[nodiscard]] Table tabulate(const Sheet& sheet, std::vector<Coding> codings,
                             std::span<const double> counts, const ReadOptions& options,
                             Reading reading);

}  // namespace primejump
