#include "parameters/factors.hpp"

#include <algorithm>
#include <cstddef>

#include "numerics/table_kernels.hpp"

namespace primejump {

std::vector<std::uint64_t> cell_keys(const VariableSet& variables, std::span<const int> levels) {
  std::vector<std::uint64_t> keys{0};
  for (const int variable : variables) {
    const std::size_t filled = keys.size();
    keys.resize(filled * levels[variable]);
    for (std::size_t cell = filled; cell < keys.size(); ++cell) {
      keys[cell] = keys[cell - filled] + AtLevel{.variable = variable, .level = 1}.key();
    }
  }
  return keys;
}

Factoring::Factoring(std::span<const VariableSet> generators, const Design& design,
                     std::span<const int> numbers, std::span<const Factor> masks) {
  std::vector<bool> is_entered(numbers.empty() ? design.parameter_count() : numbers.size());
  for (const VariableSet& generator : generators.first(generators.size() - masks.size())) {
    std::vector<int>& shape = shapes_.emplace_back();
    for (const int variable : generator) {
      shape.push_back(design.levels()[variable]);
    }
    std::vector<int>& positions = positions_.emplace_back();
    for (const std::uint64_t key : cell_keys(generator, design.levels())) {
      int position = design.find(key);
      if (!numbers.empty()) {
        position = static_cast<int>(std::ranges::lower_bound(numbers, position) - numbers.begin());
      }
      positions.push_back(is_entered[position] ? -1 : position);
      is_entered[position] = true;
    }
    factors_.emplace_back(positions.size());
  }
  std::ranges::for_each(masks, [&](const Factor& mask) { factors_.push_back(mask.values); });
}

const LogFactors& Factoring::operator()(std::span<const double> values) {
  for (std::size_t index = 0; index < positions_.size(); ++index) {
    std::ranges::transform(positions_[index], factors_[index].begin(),
                           [&](int position) { return position < 0 ? 0 : values[position]; });
    parameters_to_cells(factors_[index], shapes_[index]);
  }
  return factors_;
}

}  // namespace primejump
