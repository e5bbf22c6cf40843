#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/io/analysis.hpp>

#include "evidence/conjugate.hpp"
#include "parameters/baselines.hpp"
#include "parameters/draws.hpp"

// Parameters of a table with missing values or unobserved cells, from the draws of its search.

namespace primejump {

struct HiddenDrawOptions {
  /// Unset: as many as the budget allows. The joint sampler gives no more than it kept.
  std::optional<int> draws{};
  /// In rough microseconds.
  double budget = 0;
  /// Gives each completed table's mean distribution in place of draws from it.
  bool wants_means = false;
  std::uint64_t seed = 1;
  std::stop_token stop{};
};

/// A draw's position is its index in `chosen`, which come from `result.hidden`. There are none if
/// the models are too large, and fewer after a stop. With the baselines of seen_table(), they give
/// the distribution of the cases that are seen.
[[nodiscard]] ParameterDraws draw_hidden_parameters(std::span<const HiddenDraw> chosen,
                                                    Sampler sampler, const ConjugateScore& score,
                                                    const Baselines& baselines,
                                                    const HiddenDrawOptions& options);

/// The same from a search of an analysis. Throws InputError if the models are too large.
[[nodiscard]] ParameterDraws draw_hidden_parameters(const Analysis& analysis, const Result& result,
                                                    std::span<const HiddenDraw> chosen,
                                                    const Baselines& baselines,
                                                    const HiddenDrawOptions& options);

/// The draws of a search of this analysis. Throws InputError if it has hardly any.
[[nodiscard]] std::span<const HiddenDraw> hidden_draws_of(const Analysis& analysis,
                                                          const Result& result);

/// The complete cases, in a table whose unobserved cells are impossible.
[[nodiscard]] Table seen_table(const Table& table);

/// A search whose space holds this model alone.
[[nodiscard]] Result search_one_model(const Analysis& analysis, const Model& model,
                                      const std::stop_token& stop);

}  // namespace primejump
