#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <primejump/graphs/graph.hpp>
#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// The non-empty sets that lie in no other, each once, sorted.
[[nodiscard]] std::vector<VariableSet> maximal_sets(std::vector<VariableSet> sets);

/// Every non-empty subset of the generators, each once, by size and then in dictionary order.
/// Throws InputError if there are more than 2^24.
[[nodiscard]] std::vector<VariableSet> terms_of(std::span<const VariableSet> generators);

/// The sets of three or more variables that lie in no generator although all their proper subsets
/// do, sorted. A model without any is graphical.
[[nodiscard]] std::vector<VariableSet> holes_of(std::span<const VariableSet> generators);

/// Whether holes_of would find any.
[[nodiscard]] bool has_hole(std::span<const VariableSet> generators);

/// A hierarchical log-linear model, held as its generating class. Every variable has its main
/// effect.
class Model {
 public:
  Model() = default;
  /// The smallest model with these terms. Throws std::out_of_range for a variable past the count.
  explicit Model(int variable_count, std::vector<VariableSet> terms = {});
  /// The graphical model: its generators are the maximal cliques.
  explicit Model(const Graph& graph);

  [[nodiscard]] int variable_count() const { return variable_count_; }
  /// Sorted. A variable in no interaction is a generator of its own.
  [[nodiscard]] const std::vector<VariableSet>& generators() const { return generators_; }
  [[nodiscard]] bool contains(const VariableSet& term) const;
  /// The size of the largest generator.
  [[nodiscard]] int order() const;
  [[nodiscard]] Graph graph() const;
  [[nodiscard]] int edge_count() const;
  [[nodiscard]] bool is_graphical() const;
  [[nodiscard]] bool is_decomposable() const;
  [[nodiscard]] std::uint64_t hash() const;

  auto operator<=>(const Model&) const = default;

 private:
  int variable_count_ = 0;
  std::vector<VariableSet> generators_;
};

}  // namespace primejump

template <>
struct std::hash<primejump::Model> {
  std::size_t operator()(const primejump::Model& model) const noexcept { return model.hash(); }
};
