#include "simulation/clique_tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "simulation/cells.hpp"

namespace primejump {
namespace {

// Far below what the largest sample could reveal.
constexpr double margin_tolerance = 1e-6;
constexpr int most_sweeps = 5000;
// A bound on cells visited, which keeps a refusal to seconds.
constexpr double most_work = 3e9;

// Scales a table to the wanted margin, and returns the margin that it had.
std::vector<double> scale_to(std::span<const double> wanted, std::span<const std::uint32_t> cells,
                             std::vector<double>& table) {
  std::vector<double> sums = sum_into(cells, table);
  for (std::size_t cell = 0; cell < table.size(); ++cell) {
    if (table[cell] > 0) {
      table[cell] = table[cell] / sums[cells[cell]] * wanted[cells[cell]];
    }
  }
  return sums;
}

void add_to(std::vector<double>& table, std::span<const std::uint32_t> cells,
            std::span<const double> values) {
  for (std::size_t cell = 0; cell < table.size(); ++cell) {
    table[cell] += values[cells[cell]];
  }
}

}  // namespace

CliqueTables::CliqueTables(const JunctionTree& tree, std::vector<int> levels,
                           std::span<const Effect> interactions)
    : levels_(std::move(levels)), cliques_(tree.cliques.size()) {
  std::vector<std::vector<Clique*>> holders(levels_.size());
  for (int index = 0; Clique & clique : cliques_) {
    clique.variables = tree.cliques[index];
    clique.parent = tree.parents[index];
    if (clique.parent >= 0) {
      clique.separator = clique.variables & tree.cliques[clique.parent];
      cliques_[clique.parent].children.push_back(index);
    }
    clique.separator_cells = margin_cells(clique.variables, clique.separator, levels_);
    clique.table.resize(clique.separator_cells.size());
    for (const int variable : clique.variables) {
      holders[variable].push_back(&clique);
    }
    ++index;
  }
  for (const Effect& effect : interactions) {
    Clique& home = **std::ranges::find_if(holders[effect.variables.front()], [&](Clique* clique) {
      return effect.variables.is_subset_of(clique->variables);
    });
    add_to(home.table, margin_cells(home.variables, effect.variables, levels_), effect.values);
  }
  for (Clique& clique : cliques_) {
    condition_on_separator(clique);
  }
  std::for_each(cliques_.rbegin() + 1, cliques_.rend(),
                [this](Clique& clique) { update_from_parent(clique); });
}

// Turns log potentials into probabilities given the separator, and hands the log of what they
// summed to on to the parent. Staying with logs until here keeps a hub from underflowing.
void CliqueTables::condition_on_separator(Clique& clique) {
  const auto& cells = clique.separator_cells;
  std::vector<double> log_sums(cells.back() + 1, -std::numeric_limits<double>::infinity());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    log_sums[cells[cell]] = std::max(log_sums[cells[cell]], clique.table[cell]);
  }
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    clique.table[cell] = std::exp(clique.table[cell] - log_sums[cells[cell]]);
  }
  const auto sums = scale_to(std::vector(log_sums.size(), 1.0), cells, clique.table);
  for (std::size_t cell = 0; cell < sums.size(); ++cell) {
    log_sums[cell] += std::log(sums[cell]);
  }
  if (clique.parent >= 0) {
    add_to(cliques_[clique.parent].table, cells_in_parent(clique), log_sums);
  }
}

std::vector<std::uint32_t> CliqueTables::cells_in_parent(const Clique& clique) const {
  return margin_cells(cliques_[clique.parent].variables, clique.separator, levels_);
}

void CliqueTables::update_from_parent(Clique& clique) {
  scale_to(sum_into(cells_in_parent(clique), cliques_[clique.parent].table), clique.separator_cells,
           clique.table);
}

void CliqueTables::update_parent(const Clique& clique) {
  scale_to(sum_into(clique.separator_cells, clique.table), cells_in_parent(clique),
           cliques_[clique.parent].table);
}

// Fits the variables that the parent lacks, and returns the largest error that they had.
double CliqueTables::fit_within(Clique& clique, const std::vector<std::vector<double>>& margins,
                                std::vector<Effect>& main_effects) {
  double error = 0;
  for (const int variable : clique.variables - clique.separator) {
    const std::vector<double>& wanted = margins[variable];
    const auto found =
        scale_to(wanted, margin_cells(clique.variables, {variable}, levels_), clique.table);
    for (std::size_t level = 0; level < wanted.size(); ++level) {
      error = std::max(error, std::abs(found[level] - wanted[level]));
      if (found[level] > 0) {
        main_effects[variable].values[level] += std::log(wanted[level] / found[level]);
      }
    }
  }
  return error;
}

// Walks round the tree, so that the clique in hand is always up to date.
double CliqueTables::sweep(const std::vector<std::vector<double>>& margins,
                           std::vector<Effect>& main_effects) {
  double error = fit_within(cliques_.back(), margins, main_effects);
  // Each clique on the way from the root, and how many of its children are done.
  std::vector<std::pair<const Clique*, std::size_t>> path{{&cliques_.back(), 0}};
  while (!path.empty()) {
    const Clique& clique = *path.back().first;
    if (path.back().second < clique.children.size()) {
      Clique& child = cliques_[clique.children[path.back().second++]];
      if (!child.separator.empty()) {
        update_from_parent(child);
      }
      error = std::max(error, fit_within(child, margins, main_effects));
      path.emplace_back(&child, 0);
    } else {
      if (!clique.separator.empty()) {
        update_parent(clique);
      }
      path.pop_back();
    }
  }
  return error;
}

std::optional<std::vector<Effect>> CliqueTables::fit_margins(
    const std::vector<std::vector<double>>& margins) {
  std::vector<Effect> main_effects;
  main_effects.reserve(levels_.size());
  for (int variable = 0; const int count : levels_) {
    main_effects.push_back({.variables = {variable++}, .values = std::vector<double>(count)});
  }
  double work = 0;
  for (const Clique& clique : cliques_) {
    work +=
        static_cast<double>(clique.table.size() * ((clique.variables - clique.separator).size() +
                                                   clique.children.size() + 1));
  }
  for (int sweeps = 1; sweep(margins, main_effects) > margin_tolerance; ++sweeps) {
    if (sweeps == most_sweeps || sweeps * work > most_work) {
      return std::nullopt;
    }
  }
  for (Effect& effect : main_effects) {
    const auto& shares = margins[effect.variables.front()];
    const double baseline = effect.values[std::ranges::max_element(shares) - shares.begin()];
    std::ranges::for_each(effect.values, [baseline](double& value) { value -= baseline; });
  }
  return main_effects;
}

// Draws the clique's own variables given its separator. That conditional distribution is right
// even where the table's margin lags behind its parent's.
void CliqueTables::draw_within(const Clique& clique,
                               std::vector<std::vector<Table::Level>>& columns,
                               Random& random) const {
  const VariableSet own = clique.variables - clique.separator;
  const auto own_cells = margin_cells(clique.variables, own, levels_);
  const std::ptrdiff_t width = own_cells.back() + 1;
  std::vector<double> cumulative(clique.table.size());
  for (std::size_t cell = 0; cell < cumulative.size(); ++cell) {
    cumulative[(clique.separator_cells[cell] * width) + own_cells[cell]] = clique.table[cell];
  }
  for (auto row = cumulative.begin(); row != cumulative.end(); row += width) {
    std::partial_sum(row, row + width, row);
  }

  std::vector<std::uint32_t> cells(columns.front().size());
  for (std::uint32_t stride = 1; const int variable : clique.separator) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      cells[index] += stride * columns[variable][index];
    }
    stride *= levels_[variable];
  }
  for (std::uint32_t& cell : cells) {
    const auto row = cumulative.begin() + (cell * width);
    cell = std::upper_bound(row, row + width - 1, random.uniform() * row[width - 1]) - row;
  }
  for (const int variable : own) {
    const std::uint32_t count = levels_[variable];
    for (std::size_t index = 0; index < cells.size(); ++index) {
      columns[variable][index] = cells[index] % count;
      cells[index] /= count;
    }
  }
}

std::vector<std::vector<Table::Level>> CliqueTables::draw(std::size_t cases, Random& random) const {
  std::vector columns(levels_.size(), std::vector<Table::Level>(cases));
  for (std::size_t index = cliques_.size(); index-- > 0;) {
    draw_within(cliques_[index], columns, random);
  }
  return columns;
}

}  // namespace primejump
