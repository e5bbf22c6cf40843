#include "loglinear/tree_moments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "numerics/batch_kernels.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

void sum_cells(std::span<double> sums, std::span<const double> cells, std::span<const int> index) {
  std::ranges::fill(sums, 0.0);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    sums[index[cell]] += cells[cell];
  }
}

Pattern pattern_of(const Design& design, int parameter) {
  Pattern pattern;
  for (; parameter != 0; parameter = design.parameters()[parameter].parent) {
    pattern.push_back(design.parameters()[parameter].last);
  }
  return pattern;
}

}  // namespace

void TreeMoments::prepare(const Design& design, const JunctionTree& tree) {
  design_ = &design;
  store_.resize(std::max(store_.size(), tree.cliques.size()));
  cliques_ = std::span(store_).first(tree.cliques.size());
  homes_.resize(design.levels().size());
  std::size_t cells = 0;
  std::size_t separators = 0;
  for (int index = static_cast<int>(cliques_.size()) - 1; index >= 0; --index) {
    Clique& clique = cliques_[index];
    clique.grid.assign(tree.cliques[index], design.levels());
    clique.parent = tree.parents[index];
    clique.children.clear();
    VariableSet separator;
    if (clique.parent >= 0) {
      Clique& parent = cliques_[clique.parent];
      separator = clique.grid.variables() & parent.grid.variables();
      parent.grid.index_margin(separator, clique.parent_index);
      parent.children.push_back(index);
    }
    clique.separator_size = clique.grid.index_margin(separator, clique.own_index);
    clique.first_cell = std::exchange(cells, cells + clique.own_index.size());
    clique.first_separator = std::exchange(separators, separators + clique.separator_size);
    for (const int variable : clique.grid.variables() - separator) {
      homes_[variable] = index;
    }
  }
  conditionals_.resize(cells);
  scratch_.resize(cells);
  messages_.resize(separators);
  place_parameters();
}

// Of the homes of a term's variables, the one furthest from the root has them all.
void TreeMoments::place_parameters() {
  const auto parameters = design_->parameters();
  std::vector<int> homes(parameters.size(), static_cast<int>(cliques_.size()) - 1);
  std::vector<std::size_t> counts(cliques_.size());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (index > 0) {
      homes[index] =
          std::min(homes[parameters[index].parent], homes_[parameters[index].last.variable]);
    }
    ++counts[homes[index]];
  }
  for (std::size_t index = 0, first = 0; index < cliques_.size(); first += counts[index++]) {
    cliques_[index].first_parameter = cliques_[index].last_parameter = first;
  }
  placed_.resize(parameters.size());
  for (int index = 0; index < design_->parameter_count(); ++index) {
    Clique& clique = cliques_[homes[index]];
    placed_[clique.last_parameter++] = {.parameter = index,
                                        .cell = clique.grid.cell_of(*design_, index)};
  }
}

// Messages go up on the log scale, where strong interactions cannot make them underflow.
double TreeMoments::collect_potentials(std::span<const double> parameters) {
  double log_sum = 0;
  for (const Clique& clique : cliques_) {
    const std::span<double> cells = clique.cells(conditionals_);
    std::ranges::fill(cells, 0.0);
    for (std::size_t index = clique.first_parameter; index < clique.last_parameter; ++index) {
      cells[placed_[index].cell] = parameters[placed_[index].parameter];
    }
    cells.front() = 0;
    parameters_to_cells(cells, clique.grid.shape());
    for (const int index : clique.children) {
      const Clique& child = cliques_[index];
      const std::span<const double> message = child.separator(messages_);
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        cells[cell] += message[child.parent_index[cell]];
      }
    }
    log_sum += exponentiate_scaled(cells);
    const std::span<double> message = clique.separator(messages_);
    sum_cells(message, cells, clique.own_index);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      cells[cell] /= message[clique.own_index[cell]];
    }
    take_logarithms(message);
  }
  return log_sum + cliques_.back().separator(messages_).front();
}

double TreeMoments::evaluate(std::span<const double> parameters, std::span<double> means) {
  const double log_sum = collect_potentials(parameters);
  cliques_.back().separator(messages_).front() = 1;
  for (auto clique = cliques_.rbegin(); clique != cliques_.rend(); ++clique) {
    const std::span<double> cells = clique->cells(scratch_);
    const std::span<const double> conditionals = clique->cells(conditionals_);
    const std::span<const double> given = clique->separator(messages_);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      cells[cell] = conditionals[cell] * given[clique->own_index[cell]];
    }
    for (const int child : clique->children) {
      sum_cells(cliques_[child].separator(messages_), cells, cliques_[child].parent_index);
    }
    cells_to_moments(cells, clique->grid.shape());
    for (std::size_t index = clique->first_parameter; index < clique->last_parameter; ++index) {
      means[placed_[index].parameter] = cells[placed_[index].cell];
    }
  }
  return log_sum;
}

void TreeMoments::note_evidence(Clique& clique) {
  if (std::exchange(clique.has_evidence, true)) {
    return;
  }
  const std::span<double> ones = clique.separator(batch_up_, batch_width);
  std::ranges::fill(ones, 1.0);
  weigh_rows(clique.cells(batch_cells_, batch_width), clique.cells(conditionals_), ones,
             clique.own_index);
}

void TreeMoments::enter(int variable, std::span<const Pattern> patterns) {
  std::array<int, batch_width> wanted{};
  for (std::size_t lane = 0; lane < patterns.size(); ++lane) {
    const auto setting = std::ranges::find(patterns[lane], variable, &AtLevel::variable);
    wanted.at(lane) = setting == patterns[lane].end() ? 0 : setting->level;
  }
  Clique& clique = cliques_[homes_[variable]];
  note_evidence(clique);
  const int levels = design_->levels()[variable];
  const std::span<double> cells = clique.cells(batch_cells_, batch_width);
  const std::size_t run = clique.grid.stride(variable) * batch_width;
  for (int level = 0; level < levels; ++level) {
    std::array<double, batch_width> kept{};
    std::ranges::transform(wanted, kept.begin(),
                           [=](int value) { return value == 0 || value == level ? 1 : 0; });
    for (std::size_t start = level * run; start < cells.size(); start += levels * run) {
      for (std::size_t row = start; row < start + run; row += batch_width) {
        std::transform(kept.begin(), kept.end(), &cells[row], &cells[row], std::multiplies());
      }
    }
  }
}

// A clique with no evidence at or below it would send only ones, and is left alone.
void TreeMoments::collect(std::span<const Pattern> patterns) {
  batch_cells_.resize(conditionals_.size() * batch_width);
  batch_up_.resize(messages_.size() * batch_width);
  batch_down_.resize(batch_up_.size());
  std::ranges::for_each(cliques_, [](Clique& clique) { clique.has_evidence = false; });
  note_evidence(cliques_.back());
  VariableSet entered;
  for (const Pattern& pattern : patterns) {
    std::ranges::for_each(pattern, [&](AtLevel setting) { entered.insert(setting.variable); });
  }
  for (const int variable : entered) {
    enter(variable, patterns);
  }
  for (const Clique& clique : cliques_) {
    if (!clique.has_evidence) {
      continue;
    }
    const std::span<double> message = clique.separator(batch_up_, batch_width);
    sum_rows(message, clique.cells(batch_cells_, batch_width), clique.own_index);
    if (clique.parent >= 0) {
      note_evidence(cliques_[clique.parent]);
      multiply_rows(cliques_[clique.parent].cells(batch_cells_, batch_width), message,
                    clique.parent_index);
    }
  }
}

template <class Read>
void TreeMoments::distribute(std::size_t first, Read read) {
  std::ranges::fill(cliques_.back().separator(batch_down_, batch_width), 1.0);
  for (std::size_t index = cliques_.size(); index-- > first;) {
    const Clique& clique = cliques_[index];
    const std::span<double> given = clique.separator(batch_down_, batch_width);
    // Cliques without evidence share one table, which then stays in the cache.
    std::span<double> cells = clique.cells(batch_cells_, batch_width);
    if (clique.has_evidence) {
      if (clique.parent >= 0) {
        divide_or_zero(given, clique.separator(batch_up_, batch_width));
        multiply_rows(cells, given, clique.own_index);
      }
    } else {
      batch_shared_.resize(std::max(batch_shared_.size(), cells.size()));
      cells = std::span(batch_shared_).first(cells.size());
      weigh_rows(cells, clique.cells(conditionals_), given, clique.own_index);
    }
    for (const int child : clique.children) {
      if (child >= static_cast<int>(first)) {
        sum_rows(cliques_[child].separator(batch_down_, batch_width), cells,
                 cliques_[child].parent_index);
      }
    }
    cells_to_moments(cells, clique.grid.shape(), batch_width);
    for (std::size_t rank = clique.first_parameter; rank < clique.last_parameter; ++rank) {
      read(placed_[rank].parameter, &cells[placed_[rank].cell * batch_width]);
    }
  }
}

// By symmetry, each statistic needs only the cliques from its own on.
void TreeMoments::fill_products(double scale, std::span<double> matrix) {
  const std::size_t size = placed_.size();
  std::vector<Pattern> patterns;
  std::size_t clique = 0;
  for (std::size_t first = 0; first < size; first += batch_width) {
    const auto columns = std::span(placed_).subspan(first, std::min(batch_width, size - first));
    patterns.clear();
    for (const Placed& column : columns) {
      patterns.push_back(pattern_of(*design_, column.parameter));
    }
    while (cliques_[clique].last_parameter <= first) {
      ++clique;
    }
    collect(patterns);
    distribute(clique, [&](int row, const double* products) {
      for (const Placed& column : columns) {
        matrix[(std::min(row, column.parameter) * size) + std::max(row, column.parameter)] =
            scale * *products++;
      }
    });
  }
}

void TreeMoments::fill_products(std::span<const Pattern> patterns, std::span<double> batch) {
  collect(patterns);
  distribute(0, [&](int row, const double* products) {
    std::copy_n(products, batch_width, &batch[row * batch_width]);
  });
}

void TreeMoments::fill_means(std::span<const Pattern> patterns, std::span<double> means) {
  for (std::size_t first = 0; first < patterns.size(); first += batch_width) {
    const std::size_t count = std::min(batch_width, patterns.size() - first);
    collect(patterns.subspan(first, count));
    std::copy_n(cliques_.back().separator(batch_up_, batch_width).begin(), count, &means[first]);
  }
}

}  // namespace primejump
