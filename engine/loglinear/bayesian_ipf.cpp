#include "loglinear/bayesian_ipf.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "loglinear/moments.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

// A refresh floors the means at e^-600. Scaled by at most e^150 they stay finite, and the floor
// stays negligible in any sum above e^-345.
constexpr double most_drift = 150;
constexpr double least_sum = 1e-150;
constexpr double least_quick_sum = 1e-30;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double small_table = 256;
// Far above the limit on a component, because a part of one can get a worse cover than the whole.
constexpr double most_cells = 1U << 26U;
// Messages make a cell of a tree this much dearer than one of the joint table.
constexpr double tree_overhead = 4;

std::optional<JunctionTree> choose_tree(const Design& design, const Margins& margins) {
  if (design.cell_count() > small_table) {
    auto tree = cover_of(design, margins, most_cells);
    if (tree &&
        (tree_overhead * tree->cells < design.cell_count() || design.cell_count() > most_cells)) {
      return tree;
    }
  }
  if (design.cell_count() > most_cells) {
    return std::nullopt;
  }
  return JunctionTree{
      .cliques = {design.variables()}, .parents = {-1}, .cells = design.cell_count()};
}

/// A grid's cells, those of one cell of the margin together.
std::vector<int> group_cells(const Grid& grid, const VariableSet& margin) {
  std::vector<int> corners;
  std::vector<int> offsets;
  grid.list_margin_cells(margin, corners);
  grid.list_margin_cells(grid.variables() - margin, offsets);
  std::vector<int> cells;
  cells.reserve(grid.cell_count());
  for (const int corner : corners) {
    for (const int offset : offsets) {
      cells.push_back(corner + offset);
    }
  }
  return cells;
}

std::vector<int> parameters_of_margin(const Design& design, const VariableSet& variables) {
  std::vector<std::uint64_t> keys{0};
  for (const int variable : variables) {
    const std::size_t filled = keys.size();
    for (int level = 1; level < design.levels()[variable]; ++level) {
      for (std::size_t index = 0; index < filled; ++index) {
        keys.push_back(keys[index] + AtLevel{.variable = variable, .level = level}.key());
      }
    }
  }
  std::vector<int> parameters(keys.size(), -1);
  std::transform(keys.begin() + 1, keys.end(), parameters.begin() + 1,
                 [&](std::uint64_t key) { return design.find(key) - 1; });
  return parameters;
}

}  // namespace

BayesianIpf::Costs BayesianIpf::costs(const Design& design, const Margins& margins) {
  const std::optional<JunctionTree> tree = choose_tree(design, margins);
  if (!tree) {
    return {.sweep = infinity, .log_total = infinity};
  }
  const auto cliques = static_cast<double>(tree->cliques.size());
  const double messages = cliques > 1 ? (0.003 * tree->cells) + (0.1 * cliques) : 0;
  Costs result{.sweep = 3 * messages,
               .log_total = (0.005 * tree->cells / std::min(cliques, 2.0)) + messages};
  for (const Design::Term& term : design.terms()) {
    if (term.is_generator) {
      result.sweep += (0.002 * tree->cells / cliques) + (0.08 * margins.cell_count(term.variables));
    }
  }
  return result;
}

BayesianIpf::BayesianIpf(const Design& design, const Margins& margins)
    : identification_(design, margins.support.get()) {
  const JunctionTree tree = choose_tree(design, margins).value();
  for (const VariableSet& variables : tree.cliques) {
    Clique& clique = cliques_.emplace_back(Clique{.grid = Grid(variables, design.levels())});
    clique.table.log_means.resize(clique.grid.cell_count());
    if (margins.support) {
      clique.impossible = margins.support->impossible_cells(variables);
    }
  }
  for (int index = 0; index + 1 < std::ssize(cliques_); ++index) {
    Clique& clique = cliques_[index];
    Clique& parent = cliques_[tree.parents[index]];
    const VariableSet separator = clique.grid.variables() & parent.grid.variables();
    parent.children.push_back(index);
    clique.message.resize(static_cast<std::size_t>(margins.cell_count(separator)));
    clique.own_cells = group_cells(clique.grid, separator);
    clique.parent_cells = group_cells(parent.grid, separator);
  }
  std::vector<bool> is_entered(design.parameter_count());
  for (const Design::Term& term : design.terms()) {
    if (term.is_generator) {
      add_generator(design, margins, term.variables, is_entered);
    }
  }
}

void BayesianIpf::add_generator(const Design& design, const Margins& margins,
                                const VariableSet& variables, std::vector<bool>& is_entered) {
  Clique& home = *std::ranges::min_element(cliques_, {}, [&](const Clique& clique) {
    return std::pair(!variables.is_subset_of(clique.grid.variables()), clique.grid.cell_count());
  });
  home.generators.push_back(static_cast<int>(generators_.size()));
  Generator& generator =
      generators_.emplace_back(Generator{.variables = variables,
                                         .shape = margins.shape(variables),
                                         .counts = margins.of(variables),
                                         .parameters = parameters_of_margin(design, variables),
                                         .cells = group_cells(home.grid, variables)});
  generator.drawn.resize(generator.counts.size());
  const std::size_t width = generator.cells.size() / generator.counts.size();
  for (std::size_t cell = 1; cell < generator.counts.size(); ++cell) {
    if (const int parameter = generator.parameters[cell]; !is_entered[parameter]) {
      is_entered[parameter] = true;
      home.parameters.emplace_back(parameter, generator.cells[cell * width]);
    }
  }
}

const BayesianIpf::Generator& BayesianIpf::generator(const VariableSet& variables) const {
  return *std::ranges::find(generators_, variables, &Generator::variables);
}

std::vector<double> BayesianIpf::Generator::log_drawn() const {
  std::vector<double> logs = drawn;
  if (!has_drawn_logs) {
    take_logarithms(logs);
  }
  return logs;
}

inline void BayesianIpf::Table::refresh() {
  if (drift > most_drift) {
    means = log_means;
    log_scale = exponentiate_scaled(means);
    drift = 0;
  }
}

bool BayesianIpf::Table::redraw_quickly(Generator& generator, std::span<double> shifts,
                                        Random& random) {
  if (std::ranges::min(generator.counts) < 1) {
    return false;
  }
  refresh();
  const std::size_t width = generator.cells.size() / shifts.size();
  const auto group = [&](std::size_t index) {
    return std::span(generator.cells).subspan(index * width, width);
  };
  for (std::size_t index = 0; index < shifts.size(); ++index) {
    double total = 0;
    for (const int cell : group(index)) {
      total += means[cell];
    }
    if (total < least_quick_sum) {
      return false;
    }
    shifts[index] = total;
  }
  for (std::size_t index = 0; index < shifts.size(); ++index) {
    generator.drawn[index] = random.gamma_variate(generator.counts[index]);
  }
  double widest = 0;
  for (std::size_t index = 0; index < shifts.size(); ++index) {
    const double factor = generator.drawn[index] / shifts[index];
    const double log_factor = std::log(factor);
    const double step = shifts[index] = log_factor - log_scale;
    widest = std::max(widest, std::abs(log_factor));
    for (const int cell : group(index)) {
      means[cell] *= factor;
      log_means[cell] += step;
    }
  }
  drift += widest;
  log_scale = 0;
  return true;
}

void BayesianIpf::Table::sum(std::span<const int> cells, std::span<double> log_sums) {
  refresh();
  const std::size_t width = cells.size() / log_sums.size();
  for (std::size_t index = 0; index < log_sums.size(); ++index) {
    const auto group = cells.subspan(index * width, width);
    double total = 0;
    for (const int cell : group) {
      total += means[cell];
    }
    double scale = log_scale;
    if (total < least_sum) {
      scale = log_means[std::ranges::max(group, {}, [&](int cell) { return log_means[cell]; })];
      total = 0;
      for (const int cell : group) {
        constexpr double negligible = -40;
        total += log_means[cell] - scale > negligible ? std::exp(log_means[cell] - scale) : 0;
      }
    }
    // An impossible cell of the margin sends 0, and so is never shifted.
    log_sums[index] = scale > log_impossible ? std::log(total) + scale : 0;
  }
}

void BayesianIpf::Table::shift(std::span<const int> cells, std::span<const double> shifts) {
  drift += std::abs(std::ranges::max(shifts, {}, [](double value) { return std::abs(value); }));
  const std::size_t width = cells.size() / shifts.size();
  for (std::size_t index = 0; index < shifts.size(); ++index) {
    const auto group = cells.subspan(index * width, width);
    const double step = shifts[index];
    if (drift > most_drift) {
      std::ranges::for_each(group, [&](int cell) { log_means[cell] += step; });
      continue;
    }
    const double factor = std::exp(step);
    for (const int cell : group) {
      log_means[cell] += step;
      means[cell] *= factor;
    }
  }
}

void BayesianIpf::collect(std::span<const double> parameters) {
  for (Clique& clique : cliques_) {
    Table& table = clique.table;
    std::ranges::fill(table.log_means, 0.0);
    for (const auto& [parameter, cell] : clique.parameters) {
      table.log_means[cell] = parameters[parameter];
    }
    parameters_to_cells(table.log_means, clique.grid.shape());
    for (const int cell : clique.impossible) {
      table.log_means[cell] = log_impossible;
    }
    table.drift = infinity;
    for (const int child : clique.children) {
      table.shift(cliques_[child].parent_cells, cliques_[child].message);
    }
    if (!clique.message.empty()) {
      table.sum(clique.own_cells, clique.message);
    }
  }
}

double BayesianIpf::log_total(std::span<const double> parameters) {
  collect(parameters);
  return log_sum_exp(cliques_.back().table.log_means);
}

void BayesianIpf::sweep(std::span<double> parameters, Random& random) {
  collect(parameters);
  visit(cliques_.back(), parameters, random);
  identification_.reduce(parameters, 1);
}

void BayesianIpf::send(Table& from, std::span<const int> from_cells, Table& to,
                       std::span<const int> to_cells, std::vector<double>& message) {
  shifts_.resize(message.size());
  from.sum(from_cells, shifts_);
  for (std::size_t cell = 0; cell < message.size(); ++cell) {
    shifts_[cell] -= std::exchange(message[cell], shifts_[cell]);
  }
  to.shift(to_cells, shifts_);
}

// The clique that the walk has reached always holds its margin of the present state.
void BayesianIpf::visit(Clique& clique, std::span<double> parameters, Random& random) {
  for (const int index : clique.generators) {
    Generator& generator = generators_[index];
    shifts_.resize(generator.counts.size());
    generator.has_drawn_logs = !clique.table.redraw_quickly(generator, shifts_, random);
    if (generator.has_drawn_logs) {
      clique.table.sum(generator.cells, shifts_);
      for (std::size_t cell = 0; cell < shifts_.size(); ++cell) {
        generator.drawn[cell] =
            generator.counts[cell] > 0 ? random.log_gamma_variate(generator.counts[cell]) : 0;
        shifts_[cell] = generator.drawn[cell] - shifts_[cell];
      }
      clique.table.shift(generator.cells, shifts_);
    }
    cells_to_parameters(shifts_, generator.shape);
    for (std::size_t cell = 1; cell < shifts_.size(); ++cell) {
      parameters[generator.parameters[cell]] += shifts_[cell];
    }
  }
  for (const int index : clique.children) {
    Clique& child = cliques_[index];
    send(clique.table, child.parent_cells, child.table, child.own_cells, child.message);
    visit(child, parameters, random);
    send(child.table, child.own_cells, clique.table, child.parent_cells, child.message);
  }
}

}  // namespace primejump
