#pragma once

#include <memory>
#include <stop_token>

#include <primejump/samplers/guide.hpp>
#include <primejump/samplers/walker.hpp>
#include <primejump/search/search.hpp>

namespace primejump {

/// What the conditional structures give a sampler.
struct Guidance {
  /// The repaired combination: in the space, and small enough to score.
  Model start;
  std::shared_ptr<const Guide> guide;
};

/// Spends a small part of a run's budget. The target must have the conjugate score.
[[nodiscard]] Guidance find_guidance(const Target& target, const SearchOptions& options,
                                     const std::stop_token& stop);

}  // namespace primejump
