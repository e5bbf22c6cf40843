#include "evidence/symptoms.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "evidence/binary_hole.hpp"

// The constants here were fitted to Monte Carlo values on uniform tables. They only have to be
// roughly right: each run calibrates the symptoms against the integrals that it verifies.

namespace primejump {
namespace {

// A residual grows a little more slowly than the number of parameters that are missing.
constexpr double growth = 0.75;
constexpr std::size_t most_known = 1U << 18U;

double missing_parameters(const Margins& margins, const VariableSet& variables) {
  double parameters = 1;
  for (const int variable : variables) {
    parameters *= margins.levels[variable] - 1;
  }
  return parameters;
}

/// The binary sub-table on two neighbouring levels of each variable; `block` numbers the choices.
std::vector<double> binary_block(std::span<const double> table, std::span<const int> shape,
                                 int block) {
  std::vector<int> cells{0};
  int stride = 1;
  for (const int levels : shape) {
    const std::size_t filled = cells.size();
    for (std::size_t index = 0; index < filled; ++index) {
      cells[index] += stride * (block % (levels - 1));
      cells.push_back(cells[index] + stride);
    }
    block /= levels - 1;
    stride *= levels;
  }
  std::vector<double> result(cells.size());
  std::ranges::transform(cells, result.begin(), [&](int cell) { return table[cell]; });
  return result;
}

}  // namespace

double SymptomReader::hole_residual(const VariableSet& hole) {
  const auto [entry, is_new] = known_.try_emplace(hole, 0.0);
  if (is_new) {
    const std::vector<double> table = margins_->of(hole);
    const double blocks = missing_parameters(*margins_, hole);
    const int sampled = static_cast<int>(std::min(blocks, 16.0));
    for (int sample = 0; sample < sampled; ++sample) {
      const auto block = static_cast<int>(sample * blocks / sampled);
      entry->second += binary_hole_residual(binary_block(table, margins_->shape(hole), block));
    }
    entry->second *= std::pow(blocks, growth) / sampled;
  }
  return entry->second;
}

// 1 for cells that are nearly empty, falling as 1 / count.
double SymptomReader::edge_sparsity(const VariableSet& edge) {
  const auto [entry, is_new] = known_.try_emplace(edge, 0.0);
  if (is_new) {
    const std::vector<double> table = margins_->of(edge);
    for (const double cell : table) {
      entry->second += 1 / ((1 + (3 * cell)) * static_cast<double>(table.size()));
    }
  }
  return entry->second;
}

// A variable that interacts with every face of a hole or cycle repeats it at each of its levels.
double SymptomReader::repeats(const Component& component,
                              std::span<const VariableSet> faces) const {
  VariableSet apexes = component.variables;
  for (const VariableSet& face : faces) {
    VariableSet joined;
    for (const VariableSet& generator : component.generators) {
      if (face.is_subset_of(generator)) {
        joined |= generator;
      }
    }
    apexes &= joined - face;
  }
  double count = 1;
  for (const int apex : apexes) {
    count += 1.2 * (margins_->levels[apex] - 1);
  }
  return count;
}

double SymptomReader::cycle_residuals(const Component& component) {
  Graph graph(static_cast<int>(margins_->levels.size()));
  for (const VariableSet& generator : component.generators) {
    graph.complete(generator);
  }
  double total = 0;
  // Each cycle is met once, from its lowest vertex and the one opposite.
  VariableSet later = component.variables;
  for (const int lowest : component.variables) {
    later.erase(lowest);
    for (const int opposite : later - graph.neighbours(lowest)) {
      const VariableSet between = graph.neighbours(lowest) & graph.neighbours(opposite) & later;
      for (const int left : between) {
        for (const int right : between - graph.neighbours(left) - VariableSet::first(left + 1)) {
          const std::array<VariableSet, 4> edges{
              {{lowest, left}, {left, opposite}, {opposite, right}, {right, lowest}}};
          double sparsity = 0;
          for (const VariableSet& edge : edges) {
            sparsity += edge_sparsity(edge) / 4;
          }
          total += 0.045 * sparsity * repeats(component, edges) *
                   std::pow(missing_parameters(*margins_, edges[0] | edges[2]), growth * growth);
        }
      }
    }
  }
  return total;
}

Symptoms SymptomReader::read(const Component& component, const Design& design) {
  if (known_.size() > most_known) {
    known_.clear();
  }
  double holes = 0;
  std::vector<VariableSet> faces;
  for (const VariableSet& hole : holes_of(component.generators)) {
    faces.clear();
    for (const int variable : hole) {
      faces.push_back(hole.without(variable));
    }
    holes += hole_residual(hole) * repeats(component, faces);
  }
  const double cycles = cycle_residuals(component);
  // Where there are many to a parameter, they overlap.
  const double crowding = 1 + (1.2 * (std::abs(holes) + cycles) / design.parameter_count());
  return {holes / crowding, cycles / crowding,
          smallness_per_nat * std::abs(fitter_.stirling_correction(design))};
}

}  // namespace primejump
