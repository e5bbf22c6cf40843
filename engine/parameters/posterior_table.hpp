#pragma once

#include <primejump/io/analysis.hpp>

#include "loglinear/margins.hpp"

namespace primejump {

/// The same margins, of which each is counted once. Safe to call from several threads.
[[nodiscard]] Margins remembered_margins(Margins margins);

/// The prior table plus the complete cases. It refers to the analysis. Throws InputError unless
/// that has the conjugate score.
[[nodiscard]] Margins posterior_margins(const Analysis& analysis);

}  // namespace primejump
