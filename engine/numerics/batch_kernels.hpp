#pragma once

#include <span>
#include <vector>

// Loops over a batch of tables (see simd.hpp).

namespace primejump {

/// A table's cells, grouped by the cell of a margin that they fall in: each is one of the corners
/// plus one of the offsets.
struct Projection {
  std::vector<int> corners;
  std::vector<int> offsets;
};

/// table[cell] = weights[cell], in every lane.
void repeat_weights(std::span<double> table, std::span<const double> weights);

/// Zeroes each lane of a table except where one variable has the level that `wanted` gives for that
/// lane. A level of 0 wants any.
void keep_levels(std::span<double> table, int stride, int levels, std::span<const double> wanted);

/// Multiplies each cell by its row of a margin.
void multiply_by_margin(std::span<double> table, const Projection& projection,
                        std::span<const double> margin);

void sum_to_margin(std::span<const double> table, const Projection& projection,
                   std::span<double> margin);

/// The same for the table weights[cell] * factors[index[cell]], which is never stored.
void sum_to_margin(std::span<const double> weights, std::span<const double> factors,
                   std::span<const int> index, const Projection& projection,
                   std::span<double> margin);

/// The inner product of each column of one batch with each of another, row-major by the first.
void multiply_batches(std::span<const double> left, std::span<const double> right,
                      std::span<double> products);

}  // namespace primejump
