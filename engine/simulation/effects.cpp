#include "simulation/effects.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simulation/cells.hpp"

namespace primejump {
namespace {

// Centring leaves nothing that a lower-order term could absorb, so the whole size is this term's.
std::vector<double> random_contrast(const VariableSet& term, std::span<const int> levels,
                                    Random& random) {
  std::vector<double> values(margin_cells(term, {}, levels).size());
  std::ranges::generate(values, [&random] { return random.normal(); });
  for (const int variable : term) {
    const auto cells = margin_cells(term, term.without(variable), levels);
    const auto sums = sum_into(cells, values);
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      values[cell] -= sums[cells[cell]] / levels[variable];
    }
  }
  return values;
}

}  // namespace

std::vector<Effect> random_interactions(const Model& model, std::span<const int> levels,
                                        double size, Random& random) {
  std::vector<Effect> effects;
  for (const VariableSet& term : terms_of(model.generators())) {
    if (term.size() < 2) {
      continue;
    }
    std::vector<double> values = random_contrast(term, levels, random);
    const double mean_square =
        std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
        static_cast<double>(values.size());
    const double scale = size / 4 * (0.75 + (0.5 * random.uniform())) / std::sqrt(mean_square);
    std::ranges::for_each(values, [scale](double& value) { value *= scale; });
    effects.push_back({.variables = term, .values = std::move(values)});
  }
  return effects;
}

}  // namespace primejump
