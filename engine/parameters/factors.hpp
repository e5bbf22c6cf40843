#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loglinear/design.hpp"
#include "loglinear/product_table.hpp"

namespace primejump {

/// A distribution as one table for each generator, whose entries add up to a cell's log
/// probability.
using LogFactors = std::vector<std::vector<double>>;

/// For each cell of a margin, the key of the parameter that has its levels.
[[nodiscard]] std::vector<std::uint64_t> cell_keys(const VariableSet& variables,
                                                   std::span<const int> levels);

/// Turns the parameters of a generating class into factors.
class Factoring {
 public:
  /// The values to come are those of the design's parameters with these numbers, which are sorted;
  /// without numbers, of all its parameters. The last generators are the variables of the masks,
  /// which become their factors.
  Factoring(std::span<const VariableSet> generators, const Design& design,
            std::span<const int> numbers = {}, std::span<const Factor> masks = {});

  /// Valid until the next call.
  const LogFactors& operator()(std::span<const double> values);

 private:
  std::vector<std::vector<int>> shapes_;
  // By generator and cell: the position of the value that enters there, or -1.
  std::vector<std::vector<int>> positions_;
  LogFactors factors_;
};

}  // namespace primejump
