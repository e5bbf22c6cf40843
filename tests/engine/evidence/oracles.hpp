#pragma once

#include "engine/evidence/tables.hpp"

// Slow, plain ways to the constant log I of a positive table. They share no numerics with the
// engine.

namespace primejump::test {

/// Laplace's approximation with Stirling's correction, from the design matrix of the whole model.
double naive_fast_constant(const Cells& cells, const Model& model);

// Below, a cell of 0 is impossible.

/// The rank of the design matrix on the possible cells.
int design_rank(const Cells& cells, const Model& model);

struct Sampled {
  double value = 0;
  double error = 0;
};

/// The true constant by importance sampling, over an orthonormal basis of the model's contrasts on
/// the possible cells. For counts of about 1/2 and more.
Sampled sampled_constant(const Cells& cells, const Model& model, int draws);

/// The true constant of [ab][ac][bc] on a 2 x 2 x k table, by nested quadrature over parameters.
double common_odds_constant(const Cells& cells);

}  // namespace primejump::test
