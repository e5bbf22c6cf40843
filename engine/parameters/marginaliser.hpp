#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <primejump/graphs/cover.hpp>
#include <primejump/table/table.hpp>

#include "numerics/batch_kernels.hpp"
#include "parameters/factors.hpp"

namespace primejump {

/// Sums a product of factors over some variables, on a junction tree and on the log scale. One plan
/// serves any values of the factors. For one thread at a time.
class Marginaliser {
 public:
  static constexpr double most_cells = 1U << 24U;

  /// The `free` variables are summed out, but for those that are `kept`. Factors without a free
  /// variable are ignored. Nothing if the tree would have more than `most_cells`.
  [[nodiscard]] static std::optional<Marginaliser> plan(std::span<const VariableSet> generators,
                                                        std::span<const int> levels,
                                                        const VariableSet& free,
                                                        const VariableSet& kept);

  /// The log margin of the kept variables, valid until the next call. `row` has, by variable, the
  /// level of those that are not free.
  std::span<const double> operator()(const LogFactors& factors,
                                     std::span<const Table::Level> row = {});

  /// Of one call, in rough microseconds.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  struct Input {
    int factor = 0;
    /// The factor's variables that are not free, each with its stride.
    std::vector<std::pair<int, int>> fixed{};
    /// For each cell of its free variables: where that is in the factor, and in the clique.
    std::vector<int> cells{};
    Projection in_clique{};
  };
  struct Clique {
    VariableSet variables;
    int parent = -1;
    std::vector<Input> inputs{};
    std::vector<double> table{};
    Projection to_message{};
    Projection in_parent{};
  };

  void lay_out(const JunctionTree& tree, std::span<const int> levels, const VariableSet& kept);
  void add_input(int factor, const VariableSet& generator, const VariableSet& free,
                 std::span<const int> levels);

  // Each comes before its parent.
  std::vector<Clique> cliques_;
  std::vector<double> message_;
  double cost_ = 0;
};

}  // namespace primejump
