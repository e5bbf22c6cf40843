#pragma once

#include <array>
#include <unordered_map>

#include <primejump/graphs/decomposition.hpp>

#include "loglinear/design.hpp"
#include "loglinear/fitter.hpp"

namespace primejump {

/// The parts of a component's fast-grade error that are due to its holes, to its chordless
/// 4-cycles, and to the smallness of its counts in general. Their sum predicts the error.
using Symptoms = std::array<double, 3>;

/// The last symptom is this share of the size of the fast grade's correction to Laplace.
inline constexpr double smallness_per_nat = 0.003;

/// Reads symptoms off one table. For one thread at a time.
class SymptomReader {
 public:
  /// The margins must outlive this.
  explicit SymptomReader(const Margins& margins) : margins_(&margins), fitter_(margins) {}

  /// The design must be the component's.
  [[nodiscard]] Symptoms read(const Component& component, const Design& design);

 private:
  double hole_residual(const VariableSet& hole);
  double edge_sparsity(const VariableSet& edge);
  double cycle_residuals(const Component& component);
  [[nodiscard]] double repeats(const Component& component,
                               std::span<const VariableSet> faces) const;

  const Margins* margins_;
  Fitter fitter_;
  // Residuals of holes and sparsities of edges.
  std::unordered_map<VariableSet, double> known_;
};

}  // namespace primejump
