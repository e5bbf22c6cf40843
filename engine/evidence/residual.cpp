#include "evidence/residual.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "evidence/binary_hole.hpp"
#include "evidence/bridge.hpp"
#include "loglinear/bayesian_ipf.hpp"
#include "loglinear/design.hpp"

namespace primejump {
namespace {

/// Variables that lie in every generator split the integral, and its fast grade, into one for each
/// of their cells.
struct Slicing {
  VariableSet fixed;
  std::vector<VariableSet> generators;
  Design design;
  int slices = 1;
  bool has_zeros = false;

  explicit Slicing(const Integrand& integrand) : fixed(integrand.generators.front()) {
    for (const VariableSet& generator : integrand.generators) {
      fixed &= generator;
    }
    for (const VariableSet& generator : integrand.generators) {
      generators.push_back(generator - fixed);
    }
    design.assign(generators, integrand.margins->levels);
    has_zeros = integrand.margins->has_zeros(design.variables() | fixed);
    if (has_zeros) {
      // Its slices could differ in their possible cells, so it stays whole.
      fixed = {};
      design.assign(integrand.generators, integrand.margins->levels);
    }
    slices = static_cast<int>(integrand.margins->cell_count(fixed));
  }

  [[nodiscard]] bool is_binary_hole() const {
    return !has_zeros && design.cell_count() == std::ldexp(1, design.variables().size()) &&
           design.parameter_count() == design.cell_count() - 1;
  }
};

}  // namespace

std::optional<Residual> estimate_residual(const Integrand& integrand, std::int64_t draws,
                                          Random& random, const std::stop_token& stop) {
  const Slicing slicing(integrand);
  const int copies = integrand.is_uniform ? slicing.slices : 1;
  Residual total;
  for (int slice = 0; slice < slicing.slices; slice += copies) {
    const Margins margins = slicing.has_zeros
                                ? *integrand.margins
                                : slice_margins(*integrand.margins, slicing.fixed, slice);
    const std::optional<Residual> part =
        slicing.is_binary_hole()
            ? Residual{.value = binary_hole_residual(margins.of(slicing.design.variables()))}
            : bridge_residual(slicing.design, margins,
                              {.draws = draws, .mixes_well = integrand.is_uniform}, random, stop);
    if (!part) {
      return std::nullopt;
    }
    total.value += copies * part->value;
    total.variance += part->variance * copies * copies;
    total.draws = std::max(total.draws, part->draws);
  }
  return total;
}

Effort effort_of(const Integrand& integrand) {
  const Slicing slicing(integrand);
  if (slicing.is_binary_hole()) {
    return {.dimension = 0, .cost_per_draw = 0.1};
  }
  const int dimension =
      Identification(slicing.design, integrand.margins->support.get()).count() - 1;
  const auto [sweep, log_total] = BayesianIpf::costs(slicing.design, *integrand.margins);
  const double density = 0.1 + log_total + (0.0003 * dimension * dimension);
  return {.dimension = dimension,
          .cost_per_draw = (integrand.is_uniform ? 1 : slicing.slices) * 1.25 *
                           (sweep + ((integrand.is_uniform ? 5 : 7) * density)),
          .cost_per_sweep = slicing.slices * sweep};
}

}  // namespace primejump
