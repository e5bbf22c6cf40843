#include <primejump/graphs/cover.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace primejump {
namespace {

/// Removes vertices one by one, each time the one whose neighbours lack the fewest edges.
class Elimination {
 public:
  Elimination(std::span<const VariableSet> generators, std::span<const int> levels)
      : levels_(levels), families_(levels.size()), costs_(levels.size()) {
    for (const VariableSet& generator : generators) {
      remaining_ |= generator;
      for (const int vertex : generator) {
        families_[vertex] |= generator;
      }
    }
    update(remaining_);
  }

  [[nodiscard]] bool is_done() const { return remaining_.empty(); }
  [[nodiscard]] int cheapest() const {
    return *std::min_element(remaining_.begin(), VariableSet::end(),
                             [&](int left, int right) { return costs_[left] < costs_[right]; });
  }
  /// The vertex and its neighbours, as they are or were when it was removed.
  [[nodiscard]] const VariableSet& family(int vertex) const { return families_[vertex]; }
  [[nodiscard]] double cells(int vertex) const { return costs_[vertex].second; }

  void remove(int vertex) {
    remaining_.erase(vertex);
    const VariableSet neighbours = families_[vertex].without(vertex);
    VariableSet affected = neighbours;
    for (const int neighbour : neighbours) {
      families_[neighbour] |= neighbours;
      families_[neighbour].erase(vertex);
      if (costs_[vertex].first > 0) {
        affected |= families_[neighbour];
      }
    }
    update(affected);
  }

 private:
  void update(const VariableSet& vertices) {
    for (const int vertex : vertices) {
      const VariableSet& family = families_[vertex];
      const int size = family.size();
      costs_[vertex] = {0, 1};
      for (const int member : family) {
        costs_[vertex].first += size - family.count_shared(families_[member]);
        costs_[vertex].second *= levels_[member];
      }
    }
  }

  std::span<const int> levels_;
  VariableSet remaining_;
  std::vector<VariableSet> families_;
  // Twice the missing edges, and the cells of the family.
  std::vector<std::pair<int, double>> costs_;
};

}  // namespace

std::optional<JunctionTree> chordal_cover(std::span<const VariableSet> generators,
                                          std::span<const int> levels, double most_cells) {
  Elimination elimination(generators, levels);
  std::vector<int> order;
  while (!elimination.is_done()) {
    order.push_back(elimination.cheapest());
    if (elimination.cells(order.back()) > most_cells) {
      return std::nullopt;
    }
    elimination.remove(order.back());
  }

  // Built from the root down. A vertex joins the clique of its neighbour that was removed first if
  // it is adjacent to all of that clique, and otherwise starts a child of it.
  JunctionTree tree;
  std::vector<double> cells;
  std::vector<int> clique_of(levels.size(), -1);
  for (std::size_t rank = order.size(); rank-- > 0;) {
    const int vertex = order[rank];
    const VariableSet neighbours = elimination.family(vertex).without(vertex);
    int parent = tree.cliques.empty() ? -1 : 0;
    for (const int neighbour : neighbours) {
      parent = std::max(parent, clique_of[neighbour]);
    }
    if (parent < 0 || tree.cliques[parent] != neighbours) {
      tree.parents.push_back(parent);
      parent = static_cast<int>(tree.cliques.size());
      tree.cliques.emplace_back();
      cells.emplace_back();
    }
    tree.cliques[parent] = elimination.family(vertex);
    cells[parent] = elimination.cells(vertex);
    clique_of[vertex] = parent;
  }
  std::ranges::for_each(cells, [&](double count) { tree.cells += count; });
  std::ranges::reverse(tree.cliques);
  std::ranges::reverse(tree.parents);
  for (int& parent : tree.parents) {
    parent = parent < 0 ? parent : static_cast<int>(cells.size()) - 1 - parent;
  }
  return tree.cells <= most_cells ? std::optional(std::move(tree)) : std::nullopt;
}

}  // namespace primejump
