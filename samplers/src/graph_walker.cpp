#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <primejump/graphs/editable_graph.hpp>

#include "user_values.hpp"
#include "walkers.hpp"

namespace primejump {
namespace {

/// Appends the clique, and every larger one that the candidates make with it.
void list_cliques(const Graph& graph, const VariableSet& clique, VariableSet candidates,
                  std::vector<VariableSet>& cliques) {
  cliques.push_back(clique);
  while (!candidates.empty()) {
    const int next = candidates.front();
    candidates.erase(next);
    list_cliques(graph, clique.with(next), candidates & graph.neighbours(next), cliques);
  }
}

class GraphWalker final : public Walker {
 public:
  explicit GraphWalker(const Target& target)
      : Walker(target),
        space_(target.space),
        edges_(space_->free_edges()),
        is_local_(rates_locally(target)) {
    set_edit_keys(space_->free_edge_keys());
  }

  [[nodiscard]] Model model() const override { return Model(graph_.graph()); }
  [[nodiscard]] Choices choices() const override { return space_->edge_choices(edge_count_); }
  [[nodiscard]] bool contains(const VariableSet& term) const override {
    return graph_.graph().is_complete(term);
  }
  [[nodiscard]] std::optional<int> find_edit(const VariableSet& term) const override {
    const int edit = term.size() == 2 ? space_->free_edge_number(term.front(), term.back()) : -1;
    return edit >= 0 ? std::optional(edit) : std::nullopt;
  }
  [[nodiscard]] VariableSet term(int edit) const override {
    return {edges_[edit].first, edges_[edit].second};
  }
  [[nodiscard]] bool removes(int edit) const override {
    return graph_.has_edge(edges_[edit].first, edges_[edit].second);
  }
  [[nodiscard]] Change change(int edit) const override {
    Change result{.terms = {}, .removes = removes(edit)};
    const VariableSet edge = term(edit);
    list_cliques(graph_.graph(), edge, graph_.graph().common_neighbours(edge), result.terms);
    return result;
  }

  [[nodiscard]] bool allows(int edit) const override {
    const auto [first, second] = edges_[edit];
    return (space_->kind() != Space::decomposable || graph_.flip_keeps_chordal(first, second)) &&
           (removes(edit) || space_->allows_edge(graph_.graph(), first, second));
  }

  int apply(int edit) override {
    edge_count_ += removes(edit) ? -1 : 1;
    graph_.flip_edge(edges_[edit].first, edges_[edit].second);
    set_key(key_after(edit));
    return edit;
  }

  void reset(const Model& model) override {
    graph_ = EditableGraph(model.graph());
    edge_count_ = graph_.graph().edge_count();
    set_key(0);
    for (int first = 0; first < model.variable_count(); ++first) {
      for (const int second : graph_.neighbours(first)) {
        if (const int edit = space_->free_edge_number(first, second); first < second && edit >= 0) {
          set_key(key_after(edit));
        }
      }
    }
  }

  void assign(const Walker& other) override {
    const auto& source = dynamic_cast<const GraphWalker&>(other);
    graph_ = source.graph_;
    edge_count_ = source.edge_count_;
    set_key(source.key());
  }

  // Walks two steps, and flips the edge between the ends; the same walk leads back. A rotation
  // joins the ends in place of the first step, and the way back swaps the middle and the end.
  [[nodiscard]] std::optional<NearbyMove> propose_nearby(Random& random) const override {
    const int start = random.below(space_->variable_count());
    const int start_degree = degree(start);
    if (start_degree == 0) {
      return std::nullopt;
    }
    const int middle = graph_.neighbours(start)[random.below(start_degree)];
    const int end = graph_.neighbours(middle)[random.below(degree(middle))];
    const int edit = space_->free_edge_number(start, end);
    if (edit < 0) {
      return std::nullopt;
    }
    constexpr int moves_per_rotation = 6;
    if (random.below(moves_per_rotation) > 0) {
      return NearbyMove{.edit = edit,
                        .hastings = start_degree / (start_degree + (removes(edit) ? -1.0 : 1.0))};
    }
    const int replaced = space_->free_edge_number(start, middle);
    if (replaced < 0 || removes(edit)) {
      return std::nullopt;
    }
    return NearbyMove{
        .edit = edit, .then = replaced, .hastings = degree(middle) / (degree(end) + 1.0)};
  }

  [[nodiscard]] double term_count(int edit) const override {
    const Graph& graph = graph_.graph();
    return std::ldexp(
        1,
        graph.neighbours(edges_[edit].first).count_shared(graph.neighbours(edges_[edit].second)));
  }

  [[nodiscard]] Rating rate_after(int edit, const Rating& current,
                                  std::optional<double> log_evidence) override {
    if (!is_local_ || log_evidence) {
      return Walker::rate_after(edit, current, log_evidence);
    }
    if (!allows(edit)) {
      return {};
    }
    const double after = current.log_evidence + local_change(edit);
    if (target().prior->kind() == ModelPrior::Kind::custom) {
      return Walker::rate_after(edit, current, after);
    }
    return {.log_evidence = after,
            .log_prior = log_prior_at(edge_count_ + (removes(edit) ? -1 : 1)),
            .log_proposals = current.log_proposals};
  }

 private:
  [[nodiscard]] int degree(int variable) const {
    return static_cast<int>(graph_.neighbours(variable).size());
  }

  // The weights of the few edge counts around the present one, since some priors are slow.
  double log_prior_at(int edge_count) {
    auto& [count, log_weight] = log_priors_.at(edge_count % log_priors_.size());
    if (std::exchange(count, edge_count + 1) != edge_count + 1) {
      log_weight = target().prior->log_weight(space_->edge_choices(edge_count));
    }
    return log_weight;
  }

  double local_change(int edit) {
    const auto [first, second] = edges_[edit];
    if (target().score == nullptr) {
      return 0;
    }
    if (target().score->is_nodewise()) {
      return conditional_change(first, second) + conditional_change(second, first);
    }
    // Between chordal graphs, an edge lies in one clique: itself with its common neighbours.
    members_.assign(1, first);
    graph_.list_common_neighbours(first, second, members_);
    members_.push_back(second);
    const std::span<const int> clique = members_;
    const std::size_t common = clique.size() - 2;
    const CachedScore& score = *target().score;
    const double joined = score.log_saturated(clique);
    if (joined == log_zero) {
      return log_zero;
    }
    const double log_bayes_factor =
        joined - score.log_saturated(clique.first(common + 1)) -
        score.log_saturated(clique.last(common + 1)) +
        (common == 0 ? 0 : score.log_saturated(clique.subspan(1, common)));
    if (!std::isfinite(log_bayes_factor)) [[unlikely]] {
      refuse_ruled_out_part(score.score(),
                            term(edit) | graph_.graph().common_neighbours(term(edit)));
    }
    return removes(edit) ? -log_bayes_factor : log_bayes_factor;
  }

  double conditional_change(int variable, int other) {
    const auto neighbours = graph_.neighbours(variable);
    members_.assign(neighbours.begin(), neighbours.end());
    if (std::erase(members_, other) == 0) {
      members_.push_back(other);
    }
    return target().score->log_conditional(variable, members_) -
           target().score->log_conditional(variable, neighbours);
  }

  const ModelSpace* space_;
  std::span<const std::pair<int, int>> edges_;
  bool is_local_;
  EditableGraph graph_;
  int edge_count_ = 0;
  std::vector<int> members_;
  // Each with one more than its edge count, so that an unused entry matches none.
  std::array<std::pair<int, double>, 32> log_priors_{};
};

}  // namespace

std::unique_ptr<Walker> make_graph_walker(const Target& target) {
  return std::make_unique<GraphWalker>(target);
}

}  // namespace primejump
