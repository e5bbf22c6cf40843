#pragma once

#include <string>

#include <primejump/population/population_options.hpp>

namespace primejump {

inline constexpr SizePrior inverse_prior{};
inline constexpr SizePrior inverse_square_prior{.shape = -1};

[[nodiscard]] inline bool is_proper(const SizePrior& prior) { return prior.rate > 0; }
/// Both are of a proper prior.
[[nodiscard]] double mean_of(const SizePrior& prior);
[[nodiscard]] double sd_of(const SizePrior& prior);

/// As `population.prior` takes it.
[[nodiscard]] std::string setting_of(const SizePrior& prior);
/// "1/N"
[[nodiscard]] std::string describe(const SizePrior& prior);

/// log P(N) up to a constant, from log N.
[[nodiscard]] double log_prior_of_size(const SizePrior& prior, double log_size);

}  // namespace primejump
