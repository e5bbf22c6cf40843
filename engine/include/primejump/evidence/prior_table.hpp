#pragma once

#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// The shape of the prior table, whose total is alpha: a product of independent blocks. Variables
/// that are in no block are uniform.
struct PriorTable {
  struct Block {
    VariableSet variables;
    /// Positive, and in proportion to the cells. The lowest-numbered variable changes fastest.
    std::vector<double> weights;
  };

  /// No two share a variable.
  std::vector<Block> blocks{};

  [[nodiscard]] bool is_uniform() const { return blocks.empty(); }
};

}  // namespace primejump
