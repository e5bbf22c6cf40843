#include "graphs/oracles.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <numeric>
#include <utility>

namespace primejump {

void PrintTo(const VariableSet& set, std::ostream* out) {
  *out << '{';
  for (const int variable : set) {
    *out << ' ' << variable;
  }
  *out << " }";
}

namespace oracle {
namespace {

// The oracles hold sets as plain bit masks.
using Mask = unsigned;
using Masks = std::vector<Mask>;

Mask bit(int variable) { return 1U << static_cast<unsigned>(variable); }

Mask to_mask(const VariableSet& set) {
  Mask mask = 0;
  for (const int variable : set) {
    mask |= bit(variable);
  }
  return mask;
}

VariableSet to_set(Mask mask) {
  VariableSet set;
  for (; mask != 0; mask &= mask - 1) {
    set.insert(std::countr_zero(mask));
  }
  return set;
}

Sets to_sets(const Masks& masks) {
  Sets sets(masks.size());
  std::ranges::transform(masks, sets.begin(), to_set);
  return sorted(std::move(sets));
}

Masks to_masks(const Sets& sets) {
  Masks masks(sets.size());
  std::ranges::transform(sets, masks.begin(), to_mask);
  return masks;
}

template <class Predicate>
Sets subsets_where(int variable_count, Predicate predicate) {
  Masks found;
  for (Mask mask = 1; mask < bit(variable_count); ++mask) {
    if (predicate(mask)) {
      found.push_back(mask);
    }
  }
  return to_sets(found);
}

template <class Predicate>
bool all_members(Mask mask, Predicate predicate) {
  while (mask != 0 && predicate(std::countr_zero(mask))) {
    mask &= mask - 1;
  }
  return mask == 0;
}

bool lies_in_any(Mask mask, const Masks& family) {
  return std::ranges::any_of(family, [mask](Mask member) { return (mask & ~member) == 0; });
}

// Variables are linked when they share a member of the family.
bool is_connected(Mask mask, const Masks& family) {
  Mask reached = mask & (~mask + 1);
  for (Mask before = 0; reached != before;) {
    before = reached;
    for (const Mask member : family) {
      reached |= (member & reached) != 0 ? member & mask : 0;
    }
  }
  return reached == mask;
}

// No term, not even the empty one, disconnects it.
bool is_prime(Mask mask, const Masks& generators) {
  for (Mask cut = mask; cut != 0; cut = (cut - 1) & mask) {
    if (lies_in_any(cut, generators) && !is_connected(mask & ~cut, generators)) {
      return false;
    }
  }
  return is_connected(mask, generators);
}

// A junction tree is a spanning tree with the largest overlaps, and all have the same separators.
Sets junction_tree_separators(Masks outside) {
  Masks inside;
  Masks separators;
  while (!outside.empty()) {
    Mask best = 0;
    auto next = outside.begin();
    for (auto candidate = outside.begin(); candidate != outside.end(); ++candidate) {
      for (const Mask member : inside) {
        if (std::popcount(member & *candidate) > std::popcount(best)) {
          best = member & *candidate;
          next = candidate;
        }
      }
    }
    separators.push_back(best);
    inside.push_back(*next);
    outside.erase(next);
  }
  std::erase(separators, 0U);
  return to_sets(separators);
}

// A mask's subsets are smaller numbers, so going down meets generators before their subsets.
void add_models_on_five(Mask next, Masks& generators, std::vector<Model>& models) {
  if (next == 0) {
    models.emplace_back(5, to_sets(generators));
    return;
  }
  add_models_on_five(next - 1, generators, models);
  if (std::popcount(next) > 1 && !lies_in_any(next, generators)) {
    generators.push_back(next);
    add_models_on_five(next - 1, generators, models);
    generators.pop_back();
  }
}

}  // namespace

const std::vector<Graph>& graphs_on_six() {
  static const auto graphs = [] {
    std::vector<Graph> all{Graph(6)};
    for (int first = 0; first < 6; ++first) {
      for (int second = 0; second < first; ++second) {
        for (Graph graph : std::vector(all)) {
          graph.flip_edge(first, second);
          all.push_back(std::move(graph));
        }
      }
    }
    return all;
  }();
  return graphs;
}

const std::vector<Model>& models_on_five() {
  static const auto models = [] {
    std::vector<Model> all;
    Masks generators;
    add_models_on_five(bit(5) - 1, generators, all);
    return all;
  }();
  return models;
}

Graph random_graph(int vertex_count, int edge_count, std::mt19937& random) {
  std::uniform_int_distribution<int> vertex(0, vertex_count - 1);
  Graph graph(vertex_count);
  for (int edge = 0; edge < edge_count; ++edge) {
    graph.complete({vertex(random), vertex(random)});
  }
  return graph;
}

Sets random_sets(int variable_count, int set_count, int max_size, std::mt19937& random) {
  std::uniform_int_distribution<int> variable(0, variable_count - 1);
  std::uniform_int_distribution<int> size(2, max_size);
  Sets sets(set_count);
  for (VariableSet& set : sets) {
    for (int draws = size(random); draws > 0; --draws) {
      set.insert(variable(random));
    }
  }
  return sets;
}

std::vector<int> random_numbering(int count, int bound, std::mt19937& random) {
  std::vector<int> numbers(bound);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), random);
  numbers.resize(count);
  return numbers;
}

Sets renamed(Sets sets, std::span<const int> numbering) {
  for (VariableSet& set : sets) {
    for (const int variable : std::exchange(set, {})) {
      set.insert(numbering[variable]);
    }
  }
  return sets;
}

Sets maximal(const Sets& sets) {
  Masks masks = to_masks(sets);
  std::ranges::sort(masks, std::greater{});
  Masks kept;
  for (const Mask mask : masks) {
    if (mask != 0 && !lies_in_any(mask, kept)) {
      kept.push_back(mask);
    }
  }
  return to_sets(kept);
}

Sets complete_sets(const Graph& graph) {
  return subsets_where(graph.vertex_count(), [&](Mask mask) {
    return all_members(mask, [&](int vertex) {
      return (mask & ~to_mask(graph.neighbours(vertex))) == bit(vertex);
    });
  });
}

bool has_chordless_cycle(const Graph& graph) {
  Masks neighbours;
  Masks edges;
  for (int vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    neighbours.push_back(to_mask(graph.neighbours(vertex)));
    for (const int other : graph.neighbours(vertex)) {
      edges.push_back(bit(vertex) | bit(other));
    }
  }
  const auto is_cycle = [&](Mask mask) {
    const auto has_two = [&](int vertex) { return std::popcount(neighbours[vertex] & mask) == 2; };
    return std::popcount(mask) > 3 && all_members(mask, has_two) && is_connected(mask, edges);
  };
  return !subsets_where(graph.vertex_count(), is_cycle).empty();
}

Sets terms(const Model& model) {
  const Masks generators = to_masks(model.generators());
  Sets found = subsets_where(model.variable_count(),
                             [&](Mask mask) { return lies_in_any(mask, generators); });
  std::ranges::sort(found, {}, [](const VariableSet& set) { return std::pair(set.size(), set); });
  return found;
}

Sets holes(const Model& model) {
  const Masks generators = to_masks(model.generators());
  return subsets_where(model.variable_count(), [&](Mask mask) {
    return std::popcount(mask) > 2 && !lies_in_any(mask, generators) &&
           all_members(mask, [&](int left) { return lies_in_any(mask ^ bit(left), generators); });
  });
}

Decomposition decomposition(const Model& model) {
  const Masks generators = to_masks(model.generators());
  Masks primes;
  for (Mask mask = bit(model.variable_count()) - 1; mask != 0; --mask) {
    if (!lies_in_any(mask, primes) && is_prime(mask, generators)) {
      primes.push_back(mask);
    }
  }
  Decomposition result{{}, junction_tree_separators(primes)};
  for (const VariableSet& variables : to_sets(primes)) {
    Sets parts;
    if (!lies_in_any(to_mask(variables), generators)) {
      for (const VariableSet& generator : model.generators()) {
        parts.push_back(generator & variables);
      }
    }
    result.components.push_back({variables, maximal(parts)});
  }
  return result;
}

}  // namespace oracle
}  // namespace primejump
