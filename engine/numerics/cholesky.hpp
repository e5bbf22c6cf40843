#pragma once

#include <span>

// Matrices are square and stored by column. Only their lower triangles have a meaning.

namespace primejump {

/// Replaces a symmetric matrix by L, where it equals L L'. False if it is not positive definite.
[[nodiscard]] bool factor_cholesky(std::span<double> matrix, int size);

/// Replaces b by the x that solves L L' x = b.
void solve_cholesky(std::span<const double> factor, std::span<double> vector);

/// Replaces b by the x that solves L' x = b.
void solve_upper(std::span<const double> factor, std::span<double> vector);

/// Replaces each b of a batch by the x that solves L x = b. Rows before `first` must be zero.
void solve_lower_batch(std::span<const double> factor, std::span<double> batch, int first = 0);

/// log det L, which is half that of the matrix.
[[nodiscard]] double log_determinant_of_factor(std::span<const double> factor, int size);

}  // namespace primejump
