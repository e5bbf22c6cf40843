#include <primejump/graphs/decomposition.hpp>

#include <cstddef>
#include <numeric>
#include <span>
#include <utility>

#include "generator_index.hpp"
#include "small_vector.hpp"
#include "triangulation.hpp"

namespace primejump {
namespace {

// Peels off generators, which is all that a decomposable model needs, and then cuts what is left,
// the core, at its clique minimal separators (Berry, Pogorelcnik and Simonet).
class Decomposer {
 public:
  explicit Decomposer(const Model& model)
      : variable_count_(model.variable_count()),
        generators_(model.generators()),
        core_(generators_.begin(), generators_.end()),
        index_(variable_count_, generators_),
        unplaced_(VariableSet::first(static_cast<int>(generators_.size()))) {}

  Decomposition run() && {
    // Each component has a variable of its own.
    result_.components.reserve(variable_count_);
    peel();
    if (!unplaced_.empty()) {
      split_core();
    }
    return std::move(result_);
  }

 private:
  // Graham's reduction: a variable that lies in one generator leaves the core, and so does a
  // generator whose remainder lies in another.
  void peel() {
    SmallVector<int> pending(variable_count_);
    std::iota(pending.rbegin(), pending.rend(), 0);
    while (!pending.empty()) {
      const GeneratorSet& holders = index_.holders(pending.back());
      pending.pop_back();
      if (!is_single(holders)) {
        continue;
      }
      const int position = holders.front();
      const VariableSet& remainder = drop_own_variables(position);
      if (!remainder.empty() && is_single(index_.holders(remainder))) {
        continue;
      }
      for (const int variable : remainder) {
        index_.remove(position, variable);
        pending.push_back(variable);
      }
      place(position, std::exchange(core_[position], {}));
    }
  }

  static bool is_single(const GeneratorSet& set) {
    return !set.empty() && set.front() == set.back();
  }

  const VariableSet& drop_own_variables(int position) {
    for (const int variable : generators_[position]) {
      if (is_single(index_.holders(variable)) && index_.holders(variable).contains(position)) {
        index_.remove(position, variable);
        core_[position].erase(variable);
      }
    }
    return core_[position];
  }

  // Merges the cliques of a minimal triangulation wherever their separator lies in no generator.
  void split_core() {
    auto forest = triangulate(interaction_graph(variable_count_, {core_.data(), core_.size()}));
    for (auto node = forest.rbegin(); node != forest.rend(); ++node) {
      if (node->separator.empty() || !index_.holders(node->separator).empty()) {
        add_prime(std::move(node->variables));
        add_separator(std::move(node->separator));
      } else {
        forest[node->parent].variables |= node->variables;
      }
    }
    for (const int position : VariableSet(unplaced_)) {
      if (core_[position] != generators_[position]) {
        place(position, core_[position]);
      }
    }
  }

  void add_prime(VariableSet variables) {
    if (const GeneratorSet holders = index_.holders(variables); !holders.empty()) {
      // The prime is a generator's remainder, and the whole generator takes its place.
      place(holders.front(), {});
      return;
    }
    // Each variable here has a neighbour here, so generators that meet only one add nothing.
    GeneratorSet met_once;
    GeneratorSet met_twice;
    for (const int variable : variables) {
      met_twice |= met_once & index_.holders(variable);
      met_once |= index_.holders(variable);
    }
    std::vector<VariableSet> parts;
    parts.reserve(met_twice.size());
    for (const int position : met_twice) {
      parts.push_back(core_[position] & variables);
    }
    result_.components.push_back({std::move(variables), maximal_sets(std::move(parts))});
  }

  // Makes a generator a saturated component.
  void place(int position, VariableSet separator) {
    unplaced_.erase(position);
    result_.components.push_back({generators_[position]});
    add_separator(std::move(separator));
  }

  void add_separator(VariableSet separator) {
    if (!separator.empty()) {
      result_.separators.reserve(variable_count_);
      result_.separators.push_back(std::move(separator));
    }
  }

  int variable_count_;
  std::span<const VariableSet> generators_;
  // What remains of each generator. No remainder lies in another, except the empty ones.
  SmallVector<VariableSet> core_;
  GeneratorIndex index_;
  GeneratorSet unplaced_;
  Decomposition result_;
};

}  // namespace

Decomposition decompose(const Model& model) { return Decomposer(model).run(); }

}  // namespace primejump
