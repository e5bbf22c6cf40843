#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include <primejump/graphs/model.hpp>

#include "generator_index.hpp"

namespace primejump {
namespace {

// A hole is a clique that has a variable outside each generator, and is minimal in that. So this
// is Murakami and Uno's search for minimal hitting sets, kept to cliques. It never visits the
// subsets of a large generator.
class HoleSearch {
 public:
  HoleSearch(std::span<const VariableSet> generators, std::size_t wanted)
      : generators_(generators),
        graph_(interaction_graph(variable_bound(generators), generators)),
        index_(graph_.vertex_count(), generators),
        wanted_(wanted) {}

  std::vector<VariableSet> run() && {
    VariableSet earlier;
    for (int variable = 0; variable < graph_.vertex_count(); ++variable) {
      extend({variable}, index_.holders(variable), graph_.neighbours(variable) & earlier);
      earlier.insert(variable);
    }
    return std::move(holes_);
  }

 private:
  void extend(const VariableSet& term, const GeneratorSet& holders, VariableSet candidates) {
    if (candidates.empty()) {
      return;
    }
    const VariableSet branches = candidates - fullest_holder(holders, candidates);
    for (const int variable : branches) {
      if (holes_.size() >= wanted_) {
        return;
      }
      candidates.erase(variable);
      VariableSet larger = term.with(variable);
      if (!needs_all(term, larger)) {
        continue;
      }
      const GeneratorSet remaining = holders & index_.holders(variable);
      if (remaining.empty()) {
        holes_.push_back(std::move(larger));
      } else {
        extend(larger, remaining, candidates & graph_.neighbours(variable));
      }
    }
  }

  [[nodiscard]] const VariableSet& fullest_holder(const GeneratorSet& holders,
                                                  const VariableSet& candidates) const {
    return generators_[*std::ranges::max_element(
        holders, {}, [&](int holder) { return generators_[holder].count_shared(candidates); })];
  }

  // Whether each of the members alone keeps the set out of some generator.
  [[nodiscard]] bool needs_all(const VariableSet& members, const VariableSet& set) const {
    return std::ranges::none_of(members, [&](int member) {
      return index_.holders(set.without(member)).is_subset_of(index_.holders(member));
    });
  }

  std::span<const VariableSet> generators_;
  Graph graph_;
  GeneratorIndex index_;
  std::size_t wanted_;
  std::vector<VariableSet> holes_;
};

}  // namespace

std::vector<VariableSet> holes_of(std::span<const VariableSet> generators) {
  auto holes = HoleSearch(generators, std::numeric_limits<std::size_t>::max()).run();
  std::ranges::sort(holes);
  return holes;
}

bool has_hole(std::span<const VariableSet> generators) {
  return !HoleSearch(generators, 1).run().empty();
}

}  // namespace primejump
