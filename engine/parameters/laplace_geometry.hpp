#pragma once

#include <vector>

#include <primejump/samplers/random.hpp>

#include "parameters/mode.hpp"

// What the information at the mode tells a Gibbs sampler. The fit must have its factor.

namespace primejump {

/// A draw from the normal approximation, held back in directions that the data hardly fix: there
/// the density is far from normal.
[[nodiscard]] std::vector<double> draw_near_mode(const TableFit& fit, Random& random);

/// The directions in which Bayesian IPF would crawl, the slowest first, each as long as its
/// standard deviation. They are those that no generator's margin sees.
[[nodiscard]] std::vector<std::vector<double>> slow_directions(const Design& design,
                                                               const TableFit& fit);

}  // namespace primejump
