#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <primejump/graphs/model.hpp>
#include <primejump/samplers/model_prior.hpp>
#include <primejump/samplers/space.hpp>

namespace primejump {

struct Constraints {
  std::vector<VariableSet> required{};
  /// Interactions; a forbidden term takes every term that contains it along.
  std::vector<VariableSet> forbidden{};
  std::optional<int> max_order{};
};

/// The models of one kind that meet some constraints.
class ModelSpace {
 public:
  ModelSpace(Space kind, int variable_count, Constraints constraints = {});

  [[nodiscard]] Space kind() const { return kind_; }
  [[nodiscard]] int variable_count() const { return required_.variable_count(); }
  [[nodiscard]] const Constraints& constraints() const { return constraints_; }
  /// The terms that the constraints put in every model. In the graph spaces that includes the
  /// cliques that required edges form. It need not be decomposable.
  [[nodiscard]] const Model& required() const { return required_; }

  /// Whether the term is neither forbidden nor too large.
  [[nodiscard]] bool allows(const VariableSet& term) const;
  [[nodiscard]] bool allows(const Model& model) const;
  /// Whether no clique that the missing edge would complete is forbidden or too large.
  [[nodiscard]] bool allows_edge(const Graph& graph, int first, int second) const;
  [[nodiscard]] bool contains(const Model& model) const;

  /// The pairs that the constraints leave open, in dictionary order.
  [[nodiscard]] const std::vector<std::pair<int, int>>& free_edges() const { return free_edges_; }
  /// The hash of each, which the walkers of a wide space share.
  [[nodiscard]] const std::vector<std::uint64_t>& free_edge_keys() const { return free_edge_keys_; }
  /// The position of a pair among them, or -1.
  [[nodiscard]] int free_edge_number(int first, int second) const {
    return free_edge_numbers_[(first * variable_count()) + second];
  }
  /// The free edges that a model with this many edges has and lacks.
  [[nodiscard]] Choices edge_choices(int edge_count) const;

 private:
  Space kind_;
  Constraints constraints_;
  Model required_;
  int required_edge_count_;
  std::vector<std::pair<int, int>> free_edges_;
  std::vector<std::uint64_t> free_edge_keys_;
  std::vector<int> free_edge_numbers_;
};

/// Every model of the space, or nothing if it has more than `limit`.
[[nodiscard]] std::optional<std::vector<Model>> enumerate_models(const ModelSpace& space,
                                                                 std::size_t limit);

/// Whether single moves lead from any model of a space to any other.
struct Connectivity {
  enum class Verdict { connected, empty, disconnected, unknown };

  Verdict verdict = Verdict::connected;
  /// A sparse model of the space, if it is connected.
  Model model{};
  /// Otherwise the variables where the trouble lies.
  VariableSet variables{};
};

[[nodiscard]] Connectivity check_connectivity(const ModelSpace& space);

}  // namespace primejump
