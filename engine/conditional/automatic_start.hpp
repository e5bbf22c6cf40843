#pragma once

#include <primejump/samplers/model_space.hpp>
#include <primejump/search/search.hpp>

namespace primejump {

/// Whether this is the kind of search in which a conditional start was measured to reach the best
/// model sooner: hierarchical, on a well-filled table that is dear to fit but can be held whole.
[[nodiscard]] bool favours_conditional_start(const Score& score, const ModelSpace& space,
                                             const ConditionalOptions& options);

}  // namespace primejump
