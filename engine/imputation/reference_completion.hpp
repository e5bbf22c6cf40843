#pragma once

#include <cstdint>
#include <stop_token>

#include "evidence/conjugate.hpp"
#include "imputation/completion.hpp"

namespace primejump {

/// A plausible filling of the score's gaps, from a few rounds of searching decomposable models and
/// imputing under the best. It steers a search, and no result depends on its being right.
[[nodiscard]] Completion reference_completion(const ConjugateScore& score, std::uint64_t seed,
                                              const std::stop_token& stop);

}  // namespace primejump
