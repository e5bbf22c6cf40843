#pragma once

#include <optional>
#include <vector>

#include <primejump/samplers/model_space.hpp>
#include <primejump/search/search.hpp>

namespace primejump {

/// A problem and its options, checked and turned from names into sets.
struct Plan {
  ModelSpace space;
  /// Never `automatic`.
  Sampler sampler = Sampler::collapsed;
  /// Every model, if they are to be enumerated.
  std::optional<std::vector<Model>> models{};
  /// Otherwise where the chains start, before any dispersal.
  Model start{};
};

/// Whether the chains start apart. With a conditional start, all but the first do.
[[nodiscard]] inline bool is_dispersed(const SearchOptions& options) {
  return options.start == "dispersed" || options.start == "conditional";
}

/// These throw SettingError.
[[nodiscard]] ModelSpace make_space(const Problem& problem);
[[nodiscard]] Plan make_plan(const Problem& problem, const SearchOptions& options);

}  // namespace primejump
