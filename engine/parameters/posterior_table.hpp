#pragma once

#include <primejump/io/analysis.hpp>

#include "loglinear/margins.hpp"

namespace primejump {

/// Whether every case is fully seen, as parameters need.
[[nodiscard]] bool is_complete(const Table& table);

/// The same margins, of which each is counted once. Safe to call from several threads.
[[nodiscard]] Margins remembered_margins(Margins margins);

/// The prior table plus the data. It refers to the analysis. Throws InputError unless that has
/// the conjugate score and a complete table.
[[nodiscard]] Margins posterior_margins(const Analysis& analysis);

}  // namespace primejump
