#pragma once

#include <span>

#include <primejump/table/read_table.hpp>

#include "table/counts.hpp"
#include "table/levels.hpp"
#include "table/sheet.hpp"

namespace primejump {

/// The impossible and unobserved cells, by number. Throws SettingError for an unknown name.
[[nodiscard]] Holes find_declared_cells(const Sheet& sheet, std::span<const Variable> variables,
                                        const ReadOptions& options);

/// Stops at a case in an impossible or unobserved cell, and at any other row without a count.
void check_declared_cells(const Sheet& sheet, std::span<const Coding> codings, const Counts& counts,
                          const ReadOptions& options);

}  // namespace primejump
