#include "simulation/random_model.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/cover.hpp>
#include <primejump/graphs/editable_graph.hpp>

#include "text.hpp"

namespace primejump {
namespace {

// Without such proposals a wide sparse graph has no triangles, and so no higher terms.
constexpr double triangle_share = 0.25;
constexpr int patience = 20'000;
constexpr double comfortable_cells = 1U << 17U;
// Beyond these, no junction tree is small enough to draw from.
constexpr int widest_band = 16;
constexpr int highest_order = 12;
constexpr double highest_degree = 40;

int random_member(const VariableSet& set, Random& random) {
  return *std::next(set.begin(), random.below(set.size()));
}

// The pairs at most `width` apart in a row of `count`: also the most edges of a chordal graph whose
// cliques have `width + 1` vertices.
int pairs_within(int width, int count) {
  width = std::min(width, count - 1);
  return (width * count) - (width * (width + 1) / 2);
}

int wanted_edges(const RandomModelOptions& options, int count) {
  if (options.max_order < 1 || options.max_order > highest_order) {
    throw SettingError("max_order", fmt::format("{} is out of range. Give 1 to {}.",
                                                options.max_order, highest_order));
  }
  if (options.degree && options.density) {
    throw SettingError("density", "the degree is given too. Keep one of them.");
  }
  if (!options.degree && !options.density) {
    return std::min(count, pairs_within(options.max_order - 1, count));
  }
  const double most_degree = std::min(count - 1.0, highest_degree);
  const double unit = options.density ? std::max(count - 1.0, 1.0) : 1;
  const double value = options.density ? *options.density : *options.degree;
  if (std::isnan(value) || value < 0 || value > most_degree / unit) {
    throw SettingError(options.density ? "density" : "degree",
                       fmt::format("{} is out of range for {}. Give 0 to {:.3g}.", value,
                                   counted(count, "variable"), most_degree / unit));
  }
  return static_cast<int>(std::lround(value * unit * count / 2));
}

bool may_join(const EditableGraph& editable, int first, int second,
              const RandomModelOptions& options) {
  const Graph& graph = editable.graph();
  if (first == second || graph.has_edge(first, second) || options.max_order < 2) {
    return false;
  }
  return options.space == Space::hierarchical ||
         (!has_clique(graph, graph.common_neighbours({first, second}), options.max_order - 1) &&
          (options.space == Space::graphical || editable.flip_keeps_chordal(first, second)));
}

// Joins variables that are at most `width` apart in `row`, which bounds the treewidth.
std::optional<Graph> random_graph(const RandomModelOptions& options, int variable_count,
                                  std::span<const int> row, int width, int edges, Random& random) {
  const int count = static_cast<int>(row.size());
  std::vector<int> place(variable_count);
  for (int index = 0; index < count; ++index) {
    place[row[index]] = index;
  }
  EditableGraph editable{Graph(variable_count)};
  const Graph& graph = editable.graph();
  for (int failures = 0; edges > 0; ++failures) {
    if (failures > patience + (20 * count)) {
      return std::nullopt;
    }
    const int start = random.below(count);
    const int first = row[start];
    int end = start + 1 + random.below(width);
    if (random.uniform() < triangle_share && !graph.neighbours(first).empty()) {
      const int middle = random_member(graph.neighbours(first), random);
      end = place[random_member(graph.neighbours(middle), random)];
    }
    if (end < count && std::abs(end - start) <= width &&
        may_join(editable, first, row[end], options)) {
      editable.flip_edge(first, row[end]);
      --edges;
      failures = 0;
    }
  }
  return graph;
}

// Each term whose sub-terms are all in is included with probability one half.
Model with_random_terms(const Graph& graph, int max_order, Random& random) {
  std::vector<VariableSet> terms;
  std::set<VariableSet> layer;
  for (int variable = 0; variable < graph.vertex_count(); ++variable) {
    layer.insert({variable});
  }
  for (int order = 2; order <= max_order; ++order) {
    std::set<VariableSet> next;
    for (const VariableSet& base : layer) {
      for (const int variable : graph.common_neighbours(base)) {
        const VariableSet term = base.with(variable);
        const auto has_face = [&](int member) { return layer.contains(term.without(member)); };
        if (variable > base.back() && std::all_of(base.begin(), VariableSet::end(), has_face) &&
            (order == 2 || random.below(2) == 0)) {
          next.insert(term);
        }
      }
    }
    terms.insert(terms.end(), next.begin(), next.end());
    layer = std::move(next);
  }
  return Model(graph.vertex_count(), std::move(terms));
}

}  // namespace

Model random_model(const RandomModelOptions& options, std::span<const int> levels,
                   const VariableSet& joinable, Random& random) {
  std::vector<int> row;
  for (const int variable : joinable) {
    row.push_back(variable);
    std::swap(row.back(), row[random.below(static_cast<int>(row.size()))]);
  }
  const int count = joinable.size();
  const int edges = wanted_edges(options, count);
  if (edges == 0) {
    return Model(static_cast<int>(levels.size()));
  }

  // Even a sparse random graph has a treewidth in proportion to its size, so the edges are
  // confined to ever narrower bands until the junction tree is small.
  std::optional<Model> model;
  for (int width = count - 1; pairs_within(width, count) >= edges;
       width = std::min(width * 4 / 5, widest_band)) {
    const auto graph =
        random_graph(options, static_cast<int>(levels.size()), row, width, edges, random);
    if (!graph) {
      break;
    }
    model = options.space == Space::hierarchical
                ? with_random_terms(*graph, options.max_order, random)
                : Model(*graph);
    if (options.space == Space::decomposable ||
        chordal_cover(model->generators(), levels, comfortable_cells)) {
      break;
    }
  }
  if (!model) {
    throw SettingError(
        "max_order",
        fmt::format("no model with {} and generators of at most {} was found. Raise max_order, or "
                    "ask for fewer edges.",
                    counted(edges, "edge"), counted(options.max_order, "variable")));
  }
  return *model;
}

}  // namespace primejump
