#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include <primejump/samplers/walker.hpp>

#include "joint/metric.hpp"
#include "loglinear/fitter.hpp"

namespace primejump {

/// What one chain has worked out about the models and edits that it met. All of it depends on those
/// alone.
class Directions {
 public:
  /// The larger model of a jump can have this many parameters.
  static constexpr std::size_t most_parameters = 1000;
  /// And the parameters that it adds, times the cells, can come to this.
  static constexpr std::size_t most_jump_values = 1U << 23U;

  /// What the larger of two neighbouring models adds to the smaller: tables that are orthonormal,
  /// and orthogonal to the smaller model.
  struct Jump {
    CellValues tables{};
    std::vector<double> reaches{};
    /// From steps along the tables to the baseline-coded parameters. With impossible cells it
    /// includes the ratio of the prior's constants, which depend on the parameters that are kept.
    double log_jacobian = 0;
    bool is_oversized = false;
    /// Whether the larger model has too many parameters to be in the space.
    bool leaves_space = false;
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

  /// The metric and the prior must outlive this.
  Directions(const Metric& metric, const Margins& prior, std::size_t most_bytes)
      : metric_(&metric), prior_fitter_(prior), most_bytes_(most_bytes) {}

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
  /// The prior's constant in the fast grade, over orthonormal steps.
  [[nodiscard]] double log_prior_volume(const Model& model);
  void trim();

  const Metric* metric_;
  Fitter prior_fitter_;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::unordered_map<std::uint64_t, Jump> jumps_;
  std::unordered_map<std::uint64_t, Leap> leaps_;
  std::unordered_map<std::uint64_t, Layout> layouts_;
  std::unordered_map<Model, double> volumes_;
  std::unordered_map<VariableSet, std::vector<int>> indices_;
  std::vector<int> parameters_;
  std::vector<double> factor_;
  std::vector<double> coefficients_;
};

}  // namespace primejump
