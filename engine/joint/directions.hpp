#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include <primejump/samplers/walker.hpp>

#include "loglinear/grid.hpp"
#include "numerics/simd.hpp"

namespace primejump {

/// A value for each cell of the joint table, padded to whole batches.
using CellValues = AlignedVector<double>;

/// The inner product of tables of log means that weighs each cell by about its posterior count.
/// Under it the parameters of any plausible model are nearly uncorrelated once they are orthogonal.
class Metric {
 public:
  /// The grid must outlive this. A weight is 0 exactly where a cell is impossible.
  Metric(const Grid& grid, CellValues weights);

  [[nodiscard]] const Grid& grid() const { return *grid_; }
  [[nodiscard]] const CellValues& weights() const { return weights_; }

  /// Appends the parameters of these terms and their subsets that are not yet listed, each as the
  /// cell that has its levels and is otherwise at the baseline.
  void list_parameters(std::span<const VariableSet> terms, std::vector<int>& parameters) const;
  /// The Cholesky factor of the inner products of the parameters' statistics. Any parameter that
  /// those before it account for is removed from the list. Returns how many of the first `leading`
  /// are left.
  std::size_t factor(std::vector<int>& parameters, std::size_t leading,
                     std::vector<double>& factor) const;
  /// Sets the table that has these coefficients, and returns its largest entry in size.
  double spread(std::span<const int> parameters, std::span<const double> coefficients,
                std::span<double> table) const;
  /// The cell that has the levels of both, or -1 if they differ on a variable.
  [[nodiscard]] int join(int first, int second) const;

 private:
  void fill_products(std::span<const int> parameters, std::vector<double>& matrix) const;

  const Grid* grid_;
  CellValues weights_;
  std::vector<double> moments_;
  std::vector<int> impossible_;
  bool is_binary_;
};

/// What one chain has worked out about the models and edits that it met. All of it depends on those
/// alone.
class Directions {
 public:
  /// The larger model of a jump can have this many parameters.
  static constexpr std::size_t most_parameters = 1000;

  /// What the larger of two neighbouring models adds to the smaller: tables that are orthonormal,
  /// and orthogonal to the smaller model.
  struct Jump {
    CellValues tables{};
    std::vector<double> reaches{};
    /// From steps along the tables to the baseline-coded parameters.
    double log_jacobian = 0;
    bool is_oversized = false;
  };
  /// Between any two models: down to the terms that they share, and up again.
  struct Leap {
    Jump down;
    Jump up;
  };
  struct Layout {
    std::vector<VariableSet> generators;
    std::vector<int> parameters{};
    /// Empty until with_factor() is called, and for a model that is too large.
    std::vector<double> factor{};
  };

  /// The metric must outlive this.
  Directions(const Metric& metric, std::size_t most_bytes)
      : metric_(&metric), most_bytes_(most_bytes) {}

  /// Each is valid until the next call of any.
  [[nodiscard]] const Jump& jump(Walker& walker, int edit);
  [[nodiscard]] const Leap& leap(const Walker& walker, std::uint64_t key,
                                 const std::function<const Walker&()>& destination);
  [[nodiscard]] const Layout& layout(const Walker& walker) { return find_layout(walker); }
  [[nodiscard]] const Layout& with_factor(const Walker& walker);
  [[nodiscard]] const std::vector<int>& margin_index(const VariableSet& margin);

 private:
  Layout& find_layout(const Walker& walker);
  [[nodiscard]] Jump make_jump(const Model& smaller, std::span<const VariableSet> added);
  void trim();

  const Metric* metric_;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::unordered_map<std::uint64_t, Jump> jumps_;
  std::unordered_map<std::uint64_t, Leap> leaps_;
  std::unordered_map<std::uint64_t, Layout> layouts_;
  std::unordered_map<VariableSet, std::vector<int>> indices_;
  std::vector<int> parameters_;
  std::vector<double> factor_;
  std::vector<double> coefficients_;
};

}  // namespace primejump
