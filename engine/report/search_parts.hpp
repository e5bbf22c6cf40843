#pragma once

#include <span>
#include <string>
#include <string_view>

#include <primejump/io/config.hpp>

#include "io/json_document.hpp"

// What the pages of a run and of a conditional search share.

namespace primejump {

[[nodiscard]] std::span<const RankedModel> shown_models(std::span<const RankedModel> models);

/// The page's contents so far: its kind, the settings that the methods paragraph states, the prime
/// components of the shown models, and the fit of the best.
[[nodiscard]] Document search_contents(std::string_view kind, const Config& config,
                                       const Table& table, std::span<const RankedModel> models);

}  // namespace primejump
