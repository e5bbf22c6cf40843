#pragma once

#include <cstdint>

#include <primejump/search/search.hpp>

namespace primejump {

/// Sets `result.population` from the result's hidden cases and models, and adds any warnings about
/// it. It does nothing unless the table has unobserved cells.
void estimate_population(Result& result, const Table& table, const Problem& problem,
                         std::uint64_t seed);

}  // namespace primejump
