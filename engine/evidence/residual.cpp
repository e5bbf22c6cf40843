#include "evidence/residual.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "evidence/binary_hole.hpp"
#include "evidence/bridge.hpp"
#include "loglinear/design.hpp"

namespace primejump {
namespace {

// Gibbs sweeps go over the joint table.
constexpr double most_cells = 1U << 20U;

/// Variables that lie in every generator split the integral, and its fast grade, into one for each
/// of their cells.
struct Slicing {
  VariableSet fixed;
  std::vector<VariableSet> generators;
  Design design;
  int slices = 1;

  explicit Slicing(const Integrand& integrand) : fixed(integrand.generators.front()) {
    for (const VariableSet& generator : integrand.generators) {
      fixed &= generator;
    }
    for (const VariableSet& generator : integrand.generators) {
      generators.push_back(generator - fixed);
    }
    design.assign(generators, integrand.margins->levels);
    slices = static_cast<int>(integrand.margins->cell_count(fixed));
  }

  [[nodiscard]] bool is_binary_hole() const {
    return design.cell_count() == std::ldexp(1, design.variables().size()) &&
           design.parameter_count() == design.cell_count() - 1;
  }
};

}  // namespace

std::optional<Residual> estimate_residual(const Integrand& integrand, std::int64_t draws,
                                          Random& random, const std::stop_token& stop) {
  Slicing slicing(integrand);
  const int copies = integrand.is_uniform ? slicing.slices : 1;
  Residual total;
  for (int slice = 0; slice < slicing.slices; slice += copies) {
    const Margins margins = slice_margins(*integrand.margins, slicing.fixed, slice);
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
  const double cells = slicing.design.cell_count();
  if (cells > most_cells) {
    return {.dimension = slicing.design.parameter_count() - 1,
            .cost_per_draw = std::numeric_limits<double>::infinity()};
  }
  const int dimension = slicing.design.parameter_count() - 1;
  double sweep = 0;
  for (const VariableSet& generator : slicing.generators) {
    sweep += (0.003 * cells) + (0.08 * integrand.margins->cell_count(generator));
  }
  const double density = 0.1 + (0.005 * cells) + (0.0003 * dimension * dimension);
  return {.dimension = dimension,
          .cost_per_draw = (integrand.is_uniform ? 1 : slicing.slices) * 1.25 *
                           (sweep + ((integrand.is_uniform ? 5 : 7) * density))};
}

}  // namespace primejump
