#include "evidence/symptoms.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "evidence/binary_hole.hpp"

// The constants here were fitted to Monte Carlo values on uniform tables. They only have to be
// roughly right: each run calibrates the symptoms against the integrals that it verifies.

namespace primejump {
namespace {

// A residual grows a little more slowly than the number of parameters that are missing.
constexpr double growth = 0.75;
constexpr std::size_t most_known = 1U << 18U;
constexpr int most_small_parameters = 48;
// For what neither holes nor 4-cycles explain, in a term whose margin is nearly empty.
constexpr double term_error = 0.1;
// The same for a tie that lies in no generator.
constexpr double tie_error = 0.3;

void note(Symptoms::Sketch& sketch, std::uint64_t key, double weight) {
  const std::uint64_t bits = mix_bits(key);
  sketch.at((bits / 2) % sketch.size()) += static_cast<float>(bits % 2 == 0 ? weight : -weight);
}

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

void Symptoms::subtract(const Symptoms& other) {
  std::ranges::transform(sizes, other.sizes, sizes.begin(), std::minus());
  std::ranges::transform(sketch, other.sketch, sketch.begin(), std::minus());
}

double Symptoms::distance(const Symptoms& other) const {
  return std::sqrt(std::transform_reduce(
      sketch.begin(), sketch.end(), other.sketch.begin(), 0.0F, std::plus(),
      [](float left, float right) { return (left - right) * (left - right); }));
}

double SymptomReader::hole_residual(const VariableSet& hole) {
  const auto [entry, is_new] = residuals_.try_emplace(hole, 0.0);
  if (is_new) {
    const std::vector<double> table = margins_->of(hole);
    const double blocks = missing_parameters(*margins_, hole);
    const int sampled = static_cast<int>(std::min(blocks, 16.0));
    for (int sample = 0; sample < sampled; ++sample) {
      const auto block = static_cast<int>(sample * blocks / sampled);
      const std::vector<double> cells = binary_block(table, margins_->shape(hole), block);
      // With an impossible cell, the block has no interaction to lack.
      entry->second += std::ranges::min(cells) > 0 ? binary_hole_residual(cells) : 0;
    }
    entry->second *= std::pow(blocks, growth) / sampled;
  }
  return entry->second;
}

// 1 for cells that are nearly empty, falling as 1 / count.
double SymptomReader::sparsity(const VariableSet& term) {
  const auto [entry, is_new] = sparsities_.try_emplace(term, 0.0);
  if (is_new) {
    std::vector<double> table = margins_->of(term);
    std::erase(table, 0.0);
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

double SymptomReader::cycle_residuals(const Component& component, Symptoms::Sketch& sketch) {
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
          double mean_sparsity = 0;
          for (const VariableSet& edge : edges) {
            mean_sparsity += sparsity(edge) / 4;
          }
          const VariableSet cycle = edges[0] | edges[2];
          const double residual = 0.045 * mean_sparsity * repeats(component, edges) *
                                  std::pow(missing_parameters(*margins_, cycle), growth * growth);
          total += residual;
          note(sketch, cycle.hash() + 1, residual);
        }
      }
    }
  }
  return total;
}

// Cycles of five or more are too many to list. Each is slight, but their sum grows steeply with the
// number of spare edges to a variable, until chords fill them in.
// Higher terms among such cycles add to the residual too, with signs that alternate by order.
std::pair<double, double> SymptomReader::tangle(const Design& design) {
  double edges = 0;
  double edge_weight = 0;
  double higher_weight = 0;
  for (const Design::Term& term : design.terms()) {
    if (const int order = term.variables.size(); order == 2) {
      edges += 1;
      edge_weight += sparsity(term.variables) * std::pow(term.parameter_count, 1.3);
    } else if (order > 2) {
      higher_weight += (order % 2 == 1 ? 1 : -1) * sparsity(term.variables) *
                       std::pow(term.parameter_count, growth);
    }
  }
  const double variables = design.variables().size();
  const double spare = edges - variables + 1;
  // Only ties can hold such a component together.
  if (spare <= 0) {
    return {0, 0};
  }
  const double density = spare / variables;
  const double absent_share = 1 - (2 * edges / (variables * (variables - 1)));
  return {0.017 * (edge_weight / edges) * spare * std::pow(density, 3) * absent_share,
          0.007 * higher_weight * density * density};
}

// The correction is exact for a decomposable class that holds its ties. Each other tie spoils it a
// little, and so does each margin cell that it counts beyond the identified parameters.
double SymptomReader::zero_errors(const Design& design, Symptoms::Sketch& sketch) {
  double variance = 0;
  for (const VariableSet& tie : margins_->ties(design.variables())) {
    if (std::ranges::none_of(design.generators(),
                             [&](const VariableSet& each) { return tie.is_subset_of(each); })) {
      variance += std::pow(tie_error * sparsity(tie), 2);
    }
  }
  double counted = 0;
  double cells = 0;
  double errors = 0;
  for (const Design::Term& term : design.terms()) {
    if (term.counting_number != 0) {
      const Saturated& margin = fitter_.cache().of(term.variables);
      const auto possible = static_cast<double>(
          std::ranges::count_if(margin.cells, [](double cell) { return cell > 0; }));
      counted += term.counting_number * possible;
      cells += possible;
      errors += margin.stirling_error;
    }
  }
  const double excess = counted - Identification(design, margins_->support.get()).count();
  const double error = std::hypot(std::sqrt(variance), excess * errors / cells);
  note(sketch, std::llround(excess) + 3, error);
  return error;
}

Symptoms SymptomReader::read(const Component& component, const Design& design) {
  if (residuals_.size() + sparsities_.size() > most_known) {
    residuals_.clear();
    sparsities_.clear();
  }
  Symptoms result{.is_large = design.parameter_count() > most_small_parameters};
  double holes = 0;
  std::vector<VariableSet> faces;
  for (const VariableSet& hole : holes_of(component.generators)) {
    faces.clear();
    for (const int variable : hole) {
      faces.push_back(hole.without(variable));
    }
    const double residual = hole_residual(hole) * repeats(component, faces);
    holes += residual;
    note(result.sketch, hole.hash() + 2, residual);
  }
  const double cycles = cycle_residuals(component, result.sketch);
  // Where there are many to a parameter, they overlap.
  const double crowding = 1 + (1.2 * (std::abs(holes) + cycles) / design.parameter_count());
  const auto [long_cycles, higher_terms] = result.is_large ? tangle(design) : std::pair(0.0, 0.0);
  result.sizes = {holes / crowding, cycles / crowding, long_cycles, higher_terms,
                  smallness_per_nat * std::abs(fitter_.stirling_correction(design))};
  if (margins_->has_zeros(component.variables)) {
    result.unexplained = zero_errors(design, result.sketch);
  }
  if (result.is_large) {
    std::ranges::for_each(result.sketch, [&](float& sum) { sum /= static_cast<float>(crowding); });
    for (const Design::Term& term : design.terms()) {
      if (term.variables.size() > 1) {
        note(result.sketch, term.variables.hash(),
             term_error * std::pow(term.parameter_count, growth) * sparsity(term.variables));
      }
    }
  }
  return result;
}

}  // namespace primejump
