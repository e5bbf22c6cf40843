#pragma once

#include <primejump/search/result.hpp>

namespace primejump {

/// The part of a result that its page shows, whose size has a bound: the leading models, and the
/// likeliest edges, terms and effects, in that order. It has no draws, and no timing, so that one
/// seed gives one page.
[[nodiscard]] Result excerpt_of(const Result& result);

}  // namespace primejump
