#pragma once

#include "engine/evidence/tables.hpp"

// Slow, plain ways to the constant log I of a positive table. They share no numerics with the
// engine.

namespace primejump::test {

/// Laplace's approximation with Stirling's correction, from the design matrix of the whole model.
double naive_fast_constant(const Cells& cells, const Model& model);

/// The true constant of [ab][ac][bc] on a 2 x 2 x k table, by nested quadrature over parameters.
double common_odds_constant(const Cells& cells);

}  // namespace primejump::test
