#pragma once

#include <span>

// Matrices are square and stored by column; only their lower triangles are used.

namespace primejump {

/// Replaces a symmetric matrix by L, where it equals L L'. False if it is not positive definite.
[[nodiscard]] bool factor_cholesky(std::span<double> matrix, int size);

/// Replaces b by the x that solves L L' x = b.
void solve_cholesky(std::span<const double> factor, std::span<double> vector);

/// log det L, which is half that of the matrix.
[[nodiscard]] double log_determinant_of_factor(std::span<const double> factor, int size);

}  // namespace primejump
