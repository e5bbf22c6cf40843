#include "parameters/marginaliser.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "loglinear/grid.hpp"
#include "loglinear/margins.hpp"

namespace primejump {
namespace {

constexpr double small_table = 64;
constexpr double negligible = -40;

Projection project(const VariableSet& whole, const VariableSet& part, std::span<const int> levels) {
  const Grid grid(whole, levels);
  Projection projection;
  grid.list_margin_cells(part, projection.corners);
  grid.list_margin_cells(whole - part, projection.offsets);
  return projection;
}

void add_at(std::span<double> table, int corner, std::span<const int> offsets, double value) {
  for (const int offset : offsets) {
    table[corner + offset] += value;
  }
}

double log_sum_at(std::span<const double> table, int corner, std::span<const int> offsets) {
  double largest = table[corner];
  if (offsets.size() == 1) {
    return largest;
  }
  for (const int offset : offsets) {
    largest = std::max(largest, table[corner + offset]);
  }
  double total = 0;
  for (const int offset : offsets) {
    const double relative = table[corner + offset] - largest;
    total += relative > negligible ? std::exp(relative) : 0;
  }
  return largest + std::log(total);
}

}  // namespace

std::optional<Marginaliser> Marginaliser::plan(std::span<const VariableSet> generators,
                                               std::span<const int> levels, const VariableSet& free,
                                               const VariableSet& kept) {
  std::optional<JunctionTree> tree = JunctionTree{.cliques = {free}, .parents = {-1}};
  if (count_cells(levels, free) > small_table) {
    std::vector<VariableSet> scopes{kept};
    for (const VariableSet& generator : generators) {
      if (generator.intersects(free)) {
        scopes.push_back(generator & free);
      }
    }
    tree = chordal_cover(scopes, levels, most_cells);
  }
  if (!tree) {
    return std::nullopt;
  }
  Marginaliser result;
  result.lay_out(*tree, levels, kept);
  for (int factor = 0; factor < std::ssize(generators); ++factor) {
    if (generators[factor].intersects(free)) {
      result.add_input(factor, generators[factor], free, levels);
    }
  }
  return result;
}

// The tree is hung from a clique that has the kept variables.
void Marginaliser::lay_out(const JunctionTree& tree, std::span<const int> levels,
                           const VariableSet& kept) {
  const int count = static_cast<int>(tree.cliques.size());
  std::vector<std::vector<int>> neighbours(count);
  for (int index = 0; index + 1 < count; ++index) {
    neighbours[index].push_back(tree.parents[index]);
    neighbours[tree.parents[index]].push_back(index);
  }
  const auto root = std::ranges::find_if(
      tree.cliques, [&](const VariableSet& clique) { return kept.is_subset_of(clique); });
  std::vector order{static_cast<int>(root - tree.cliques.begin())};
  cliques_.resize(count);
  for (int rank = 0; rank < count; ++rank) {
    const int place = count - 1 - rank;
    Clique& clique = cliques_[place];
    clique.variables = tree.cliques[order[rank]];
    for (const int next : neighbours[order[rank]]) {
      std::erase(neighbours[next], order[rank]);
      cliques_[count - 1 - order.size()].parent = place;
      order.push_back(next);
    }
    VariableSet sent = kept;
    if (clique.parent >= 0) {
      sent = clique.variables & cliques_[clique.parent].variables;
      clique.in_parent = project(cliques_[clique.parent].variables, sent, levels);
      cost_ += 0.001 * static_cast<double>(cliques_[clique.parent].table.size());
    }
    clique.to_message = project(clique.variables, sent, levels);
    clique.table.resize(clique.to_message.corners.size() * clique.to_message.offsets.size());
    cost_ += 0.015 * static_cast<double>(clique.table.size());
  }
}

void Marginaliser::add_input(int factor, const VariableSet& generator, const VariableSet& free,
                             std::span<const int> levels) {
  const VariableSet scope = generator & free;
  Clique& home = *std::ranges::min_element(cliques_, {}, [&](const Clique& clique) {
    return std::pair(!scope.is_subset_of(clique.variables), clique.table.size());
  });
  Input input{.factor = factor, .in_clique = project(home.variables, scope, levels)};
  const Grid grid(generator, levels);
  grid.list_margin_cells(scope, input.cells);
  for (const int variable : generator - free) {
    input.fixed.emplace_back(variable, grid.stride(variable));
  }
  home.inputs.push_back(std::move(input));
  cost_ += 0.01 + (0.001 * static_cast<double>(home.table.size()));
}

std::span<const double> Marginaliser::operator()(const LogFactors& factors,
                                                 std::span<const Table::Level> row) {
  for (Clique& clique : cliques_) {
    std::ranges::fill(clique.table, 0.0);
  }
  for (Clique& clique : cliques_) {
    for (const Input& input : clique.inputs) {
      const double* values = factors[input.factor].data();
      for (const auto& [variable, stride] : input.fixed) {
        values += std::ptrdiff_t{row[variable]} * stride;
      }
      for (std::size_t cell = 0; cell < input.cells.size(); ++cell) {
        add_at(clique.table, input.in_clique.corners[cell], input.in_clique.offsets,
               values[input.cells[cell]]);
      }
    }
    message_.resize(clique.to_message.corners.size());
    for (std::size_t cell = 0; cell < message_.size(); ++cell) {
      message_[cell] =
          log_sum_at(clique.table, clique.to_message.corners[cell], clique.to_message.offsets);
      if (clique.parent >= 0) {
        add_at(cliques_[clique.parent].table, clique.in_parent.corners[cell],
               clique.in_parent.offsets, message_[cell]);
      }
    }
  }
  return message_;
}

}  // namespace primejump
