#pragma once

#include <string_view>

#include <primejump/service/value.hpp>

namespace primejump::service {

/// One of the engine's documents. Each list of objects becomes Records, in which an object of
/// numbers is spread over columns: given_inclusion.mean becomes given_inclusion_mean.
[[nodiscard]] Map read_json(std::string_view document);

}  // namespace primejump::service
