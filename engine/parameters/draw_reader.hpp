#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/parameters/fit.hpp>

#include "parameters/draws.hpp"

namespace primejump {

/// Gives the log probabilities of some cells under a draw, valid until its next call. Each thread
/// gets a copy.
struct DrawReader {
  std::function<std::span<const double>(const ParameterDraws::Draw&, Random&)> read;
  /// Of one call, in rough microseconds.
  double cost = 0;
};

/// Every cell of a margin. The draws must be of one model, and outlive it. Nothing if the margin
/// is too dear to sum to.
[[nodiscard]] std::optional<DrawReader> margin_reader(const ParameterDraws& draws,
                                                      const VariableSet& margin);

/// How to go through the draws.
struct DrawPass {
  std::uint64_t seed = 1;
  /// A number of its own, for its random streams.
  std::uint64_t stream = 0;
  /// Draws are skipped to keep within this many microseconds, down to a few hundred.
  double most_work = 0;
  std::stop_token stop{};
};

/// Sets the probability of each cell.
void summarise_cells(std::span<FittedCell> cells, const ParameterDraws& draws,
                     const DrawReader& reader, const DrawPass& pass);

/// The reader must give every cell of the margin whose counts these are.
[[nodiscard]] PredictiveCheck check_margin(std::span<const double> observed,
                                           const ParameterDraws& draws, const DrawReader& reader,
                                           const DrawPass& pass);

}  // namespace primejump
