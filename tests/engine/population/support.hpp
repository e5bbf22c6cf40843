#pragma once

#include <bit>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include <primejump/io/analysis.hpp>
#include <primejump/samplers/log_math.hpp>

#include "engine/io/support.hpp"

namespace primejump::test {

/// Of binary variables a, b, c...: bit 0 of a cell's number is the level of a.
using Counts = std::vector<double>;
using Row = std::vector<Table::Level>;

inline Table binary_table(const Counts& counts, Holes holes, const std::vector<Row>& gappy = {}) {
  std::vector<Variable> variables(std::countr_zero(counts.size()));
  std::vector<Row> columns(variables.size());
  holes.gappy_columns.resize(gappy.empty() ? 0 : columns.size());
  holes.gappy_counts.assign(gappy.size(), 1);
  for (std::size_t index = 0; index < variables.size(); ++index) {
    variables[index] = {std::string(1, static_cast<char>('a' + index)), {"0", "1"}};
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      columns[index].push_back((cell >> index) & 1U);
    }
    for (const Row& row : gappy) {
      holes.gappy_columns[index].push_back(row[index]);
    }
  }
  return {variables, std::move(columns), counts, {}, std::move(holes)};
}

/// The posterior count of a cell of a margin, both given as bits, under an even prior of weight 1.
inline double shape_of(const Counts& counts, unsigned margin, unsigned cell) {
  double shape = 0;
  for (unsigned other = 0; other < counts.size(); ++other) {
    shape += (other & margin) == cell ? counts[other] + (1.0 / std::ssize(counts)) : 0;
  }
  return shape;
}

/// The evidence of one margin's saturated model.
inline double log_dirichlet(const Counts& counts, unsigned margin) {
  double sum = -log_gamma(shape_of(counts, 0, 0));
  for (unsigned cell = 0; cell < counts.size(); ++cell) {
    if ((cell & margin) == cell) {
      sum += log_gamma(shape_of(counts, margin, cell)) -
             log_gamma(std::ldexp(1, -std::popcount(margin)));
    }
  }
  return sum;
}

inline Config quick_config() {
  Config config;
  config.search.tolerance = 0.01;
  config.search.threads = 1;
  return config;
}

}  // namespace primejump::test
