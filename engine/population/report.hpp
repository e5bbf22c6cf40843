#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <primejump/population/hidden_cases.hpp>
#include <primejump/population/population.hpp>

#include "io/json_document.hpp"

namespace primejump {

/// Each of these does nothing without its subject.
void add_population(Document& document, const std::optional<Population>& population);
/// With at most this many rows for models, and as many for groups.
[[nodiscard]] std::string describe_population(const std::optional<Population>& population,
                                              std::size_t most_rows);
[[nodiscard]] std::string describe_gaps(const std::optional<HiddenCases>& hidden);

}  // namespace primejump
