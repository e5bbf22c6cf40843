#pragma once

#include <span>
#include <string>

#include <primejump/table/make_table.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// The sheet that a file of these columns would give, with its missing values marked. Messages call
/// it by the name. Throws InputError.
[[nodiscard]] Sheet make_sheet(std::span<const Column> columns, const ReadOptions& options,
                               std::string name);

}  // namespace primejump
