#pragma once

#include <array>
#include <unordered_map>
#include <utility>

#include <primejump/graphs/decomposition.hpp>

#include "loglinear/design.hpp"
#include "loglinear/fitter.hpp"

namespace primejump {

struct Symptoms {
  using Sizes = std::array<double, 5>;
  using Sketch = std::array<float, 32>;

  /// The parts of a component's fast-grade error that are due to its holes, to its chordless
  /// 4-cycles, to the longer cycles of a large component, to its higher terms among those cycles,
  /// and to the smallness of its counts in general. Their sum predicts the error.
  Sizes sizes{};
  /// Each hole, cycle and term has an error that is the same in every large component that has it.
  /// Their weights are hashed into a few sums with random signs, which roughly keeps distances.
  Sketch sketch{};
  /// The likely size of a further error of either sign, which structural zeros cause.
  double unexplained = 0;
  bool is_large = false;

  void subtract(const Symptoms& other);
  /// Between the sketches.
  [[nodiscard]] double distance(const Symptoms& other) const;
};

/// The last size is this share of the size of the fast grade's correction to Laplace.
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
  double sparsity(const VariableSet& term);
  double cycle_residuals(const Component& component, Symptoms::Sketch& sketch);
  double zero_errors(const Design& design, Symptoms::Sketch& sketch);
  std::pair<double, double> tangle(const Design& design);
  [[nodiscard]] double repeats(const Component& component,
                               std::span<const VariableSet> faces) const;

  const Margins* margins_;
  Fitter fitter_;
  // Residuals of holes and sparsities of terms.
  std::unordered_map<VariableSet, double> residuals_;
  std::unordered_map<VariableSet, double> sparsities_;
};

}  // namespace primejump
