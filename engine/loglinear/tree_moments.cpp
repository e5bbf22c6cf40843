#include "loglinear/tree_moments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "loglinear/support.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

void assign(Projection& projection, const Grid& grid, const VariableSet& margin) {
  grid.list_margin_cells(margin, projection.corners);
  grid.list_margin_cells(grid.variables() - margin, projection.offsets);
}

/// Calls `action` with each cell of a table and the cell of the margin that it falls in, in the
/// order that makes the inner loop long and free of dependencies.
template <class Action>
void for_cells(const Projection& projection, std::span<double> table, std::span<double> margin,
               Action action) {
  const std::span<const int> corners = projection.corners;
  for (const int offset : projection.offsets) {
    double* cells = &table[offset];
    for (std::size_t index = 0; index < corners.size(); ++index) {
      action(cells[corners[index]], margin[index]);
    }
  }
}

void sum_cells(const Projection& projection, std::span<double> table, std::span<double> margin) {
  std::fill_n(margin.begin(), projection.corners.size(), 0.0);
  for_cells(projection, table, margin, [](double cell, double& sum) { sum += cell; });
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
    clique.impossible.clear();
    VariableSet separator;
    if (clique.parent >= 0) {
      Clique& parent = cliques_[clique.parent];
      separator = clique.grid.variables() & parent.grid.variables();
      assign(clique.from_parent, parent.grid, separator);
      parent.children.push_back(index);
    }
    assign(clique.to_separator, clique.grid, separator);
    clique.grid.index_margin(separator, clique.separator_index);
    clique.first_cell = std::exchange(cells, cells + clique.separator_index.size());
    clique.first_separator =
        std::exchange(separators, separators + clique.to_separator.corners.size());
    for (const int variable : clique.grid.variables() - separator) {
      homes_[variable] = index;
    }
  }
  conditionals_.resize(cells);
  messages_.resize(separators);
  place_parameters();
}

void TreeMoments::rule_out(const Support& support) {
  for (Clique& clique : cliques_) {
    clique.impossible = support.impossible_cells(clique.grid.variables());
  }
}

// Of the homes of a term's variables, the one furthest from the root has them all.
void TreeMoments::place_parameters() {
  const auto parameters = design_->parameters();
  std::vector<int> homes(parameters.size(), static_cast<int>(cliques_.size()) - 1);
  std::vector<std::size_t> counts(cliques_.size());
  std::vector<VariableSet> families(cliques_.size());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (index > 0) {
      homes[index] =
          std::min(homes[parameters[index].parent], homes_[parameters[index].last.variable]);
    }
    ++counts[homes[index]];
    families[homes[index]] |= design_->terms()[parameters[index].term].variables;
  }
  for (std::size_t index = 0, first = 0; index < cliques_.size(); first += counts[index++]) {
    Clique& clique = cliques_[index];
    clique.first_parameter = clique.last_parameter = first;
    clique.family.assign(families[index], design_->levels());
    assign(clique.to_family, clique.grid, families[index]);
    scratch_.resize(std::max(scratch_.size(), clique.separator_index.size()));
    family_.resize(std::max(family_.size(), clique.to_family.corners.size()));
  }
  placed_.resize(parameters.size());
  for (int index = 0; index < design_->parameter_count(); ++index) {
    Clique& clique = cliques_[homes[index]];
    placed_[clique.last_parameter++] = {.parameter = index,
                                        .cell = clique.family.cell_of(*design_, index)};
  }
}

// Messages go up on the log scale, where strong interactions cannot make them underflow.
double TreeMoments::collect_potentials(std::span<const double> parameters) {
  double log_sum = 0;
  for (const Clique& clique : cliques_) {
    const auto family = std::span(family_).first(clique.family.cell_count());
    std::ranges::fill(family, 0.0);
    for (std::size_t index = clique.first_parameter; index < clique.last_parameter; ++index) {
      family[placed_[index].cell] = parameters[placed_[index].parameter];
    }
    family.front() = 0;
    parameters_to_cells(family, clique.family.shape());
    const std::span<double> cells = clique.cells(conditionals_);
    for_cells(clique.to_family, cells, family, [](double& cell, double value) { cell = value; });
    for (const int index : clique.children) {
      const Clique& child = cliques_[index];
      for_cells(child.from_parent, cells, child.separator(messages_),
                [](double& cell, double value) { cell += value; });
    }
    std::ranges::for_each(clique.impossible, [&](int cell) { cells[cell] = log_impossible; });
    log_sum += exponentiate_scaled(cells);
    const std::span<double> message = clique.separator(messages_);
    sum_cells(clique.to_separator, cells, message);
    std::ranges::transform(message, scratch_.begin(), [](double sum) { return 1 / sum; });
    for_cells(clique.to_separator, cells, scratch_,
              [](double& cell, double scale) { cell *= scale; });
    take_logarithms(message);
  }
  return log_sum + cliques_.back().separator(messages_).front();
}

double TreeMoments::evaluate(std::span<const double> parameters, std::span<double> means) {
  const double log_sum = collect_potentials(parameters);
  cliques_.back().separator(messages_).front() = 1;
  for (std::size_t rank = cliques_.size(); rank-- > 0;) {
    const Clique& clique = cliques_[rank];
    std::ranges::transform(clique.cells(conditionals_), clique.separator_index, scratch_.begin(),
                           [given = clique.separator(messages_)](double cell, int index) {
                             return cell * given[index];
                           });
    for (const int child : clique.children) {
      sum_cells(cliques_[child].from_parent, scratch_, cliques_[child].separator(messages_));
    }
    const auto family = std::span(family_).first(clique.family.cell_count());
    sum_cells(clique.to_family, scratch_, family);
    cells_to_moments(family, clique.family.shape());
    for (std::size_t index = clique.first_parameter; index < clique.last_parameter; ++index) {
      means[placed_[index].parameter] = family[placed_[index].cell];
    }
  }
  return log_sum;
}

void TreeMoments::note_evidence(Clique& clique) {
  if (!std::exchange(clique.has_evidence, true)) {
    repeat_weights(clique.cells(batch_cells_, batch_width), clique.cells(conditionals_));
  }
}

void TreeMoments::enter(int variable, std::span<const Pattern> patterns) {
  std::array<double, batch_width> wanted{};
  for (std::size_t lane = 0; lane < patterns.size(); ++lane) {
    const auto setting = std::ranges::find(patterns[lane], variable, &AtLevel::variable);
    wanted.at(lane) = setting == patterns[lane].end() ? 0 : setting->level;
  }
  Clique& clique = cliques_[homes_[variable]];
  note_evidence(clique);
  keep_levels(clique.cells(batch_cells_, batch_width), clique.grid.stride(variable),
              design_->levels()[variable], wanted);
}

// A clique with no evidence at or below it would send only ones, and is left alone.
void TreeMoments::collect(std::span<const Pattern> patterns) {
  batch_cells_.resize(conditionals_.size() * batch_width);
  batch_up_.resize(messages_.size() * batch_width);
  batch_down_.resize(batch_up_.size());
  batch_family_.resize(family_.size() * batch_width);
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
    sum_to_margin(clique.cells(batch_cells_, batch_width), clique.to_separator, message);
    if (clique.parent >= 0) {
      note_evidence(cliques_[clique.parent]);
      multiply_by_margin(cliques_[clique.parent].cells(batch_cells_, batch_width),
                         clique.from_parent, message);
    }
  }
}

template <class Read>
void TreeMoments::distribute(std::size_t first, Read read) {
  std::ranges::fill(cliques_.back().separator(batch_down_, batch_width), 1.0);
  for (std::size_t index = cliques_.size(); index-- > first;) {
    const Clique& clique = cliques_[index];
    const std::span<double> given = clique.separator(batch_down_, batch_width);
    const std::span<double> cells = clique.cells(batch_cells_, batch_width);
    if (clique.has_evidence && clique.parent >= 0) {
      divide_or_zero(given, clique.separator(batch_up_, batch_width));
      multiply_by_margin(cells, clique.to_separator, given);
    }
    const auto project = [&](const Projection& projection, std::span<double> margin) {
      if (clique.has_evidence) {
        sum_to_margin(cells, projection, margin);
      } else {
        sum_to_margin(clique.cells(conditionals_), given, clique.separator_index, projection,
                      margin);
      }
    };
    for (const int child : clique.children) {
      if (std::cmp_greater_equal(child, first)) {
        project(cliques_[child].from_parent, cliques_[child].separator(batch_down_, batch_width));
      }
    }
    const auto family = std::span(batch_family_).first(clique.family.cell_count() * batch_width);
    project(clique.to_family, family);
    cells_to_moments(family, clique.family.shape(), batch_width);
    for (std::size_t rank = clique.first_parameter; rank < clique.last_parameter; ++rank) {
      read(placed_[rank].parameter, &family[placed_[rank].cell * batch_width]);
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
