#pragma once

#include <span>

// Loops over a batch of tables (see simd.hpp). `index` gives each cell's row of a smaller batch.

namespace primejump {

/// table[cell] = weights[cell] * factors[index[cell]]
void weigh_rows(std::span<double> table, std::span<const double> weights,
                std::span<const double> factors, std::span<const int> index);

/// table[cell] *= factors[index[cell]]
void multiply_rows(std::span<double> table, std::span<const double> factors,
                   std::span<const int> index);

/// sums[row] = the sum of table[cell] over the cells whose index is that row
void sum_rows(std::span<double> sums, std::span<const double> table, std::span<const int> index);

/// The inner product of each column of one batch with each of another, row-major by the first.
void multiply_batches(std::span<const double> left, std::span<const double> right,
                      std::span<double> products);

}  // namespace primejump
