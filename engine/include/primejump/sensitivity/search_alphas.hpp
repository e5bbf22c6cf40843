#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <primejump/search/search.hpp>

namespace primejump {

/// The search at the alpha with this index.
using SearchAtAlpha = std::function<Result(std::size_t, const SearchOptions&, const Observer&)>;

/// Searches at each alpha, with an equal share of the time limit. Returns the result of the first,
/// with its `sensitivity`.
[[nodiscard]] Result search_alphas(std::span<const double> alphas, const SearchAtAlpha& search,
                                   SearchOptions options, const Observer& observer = {});

/// Sets the results of the first few alphas side by side.
[[nodiscard]] Sensitivity compare_alphas(std::span<const double> alphas,
                                         std::span<const Result> results);

}  // namespace primejump
