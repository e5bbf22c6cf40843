#pragma once

#include <cstddef>
#include <span>

// Loops over every cell of a dense table, compiled for several instruction sets and chosen at run
// time. `levels` gives the table's shape, the first variable changing fastest; level 0 is the
// baseline.

namespace primejump {

/// Yates's transform from baseline-coded parameters, each at its own cell, to the cells' log means.
void parameters_to_cells(std::span<double> table, std::span<const int> levels);

/// The inverse of parameters_to_cells.
void cells_to_parameters(std::span<double> table, std::span<const int> levels);

/// Its transpose: each cell becomes the sum of the cells that share its non-baseline levels.
/// With a width, each cell is a row of that many tables.
void cells_to_moments(std::span<double> table, std::span<const int> levels, std::size_t width = 1);

/// The inverse of cells_to_moments.
void moments_to_cells(std::span<double> table, std::span<const int> levels);

/// Replaces each value by exp(value - largest), and returns the largest.
double exponentiate_scaled(std::span<double> values);

/// The values must be positive.
void take_logarithms(std::span<double> values);

/// Divides each value by its divisor, which may be 0 where the value is.
void divide_or_zero(std::span<double> values, std::span<const double> divisors);

/// log(sum(exp(values)))
[[nodiscard]] double log_sum_exp(std::span<const double> values);

}  // namespace primejump
