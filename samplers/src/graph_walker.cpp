#include <primejump/graphs/chordal.hpp>

#include "walkers.hpp"

namespace primejump {
namespace {

class GraphWalker final : public Walker {
 public:
  explicit GraphWalker(const Target& target)
      : Walker(target), space_(target.space), edges_(space_->free_edges()) {
    set_edit_keys(space_->free_edge_keys());
  }

  [[nodiscard]] Model model() const override { return Model(graph_); }
  [[nodiscard]] Choices choices() const override { return space_->edge_choices(edge_count_); }
  [[nodiscard]] VariableSet term(int edit) const override {
    return {edges_[edit].first, edges_[edit].second};
  }
  [[nodiscard]] bool removes(int edit) const override {
    return graph_.has_edge(edges_[edit].first, edges_[edit].second);
  }

  [[nodiscard]] bool allows(int edit) const override {
    const auto [first, second] = edges_[edit];
    return (space_->kind() != Space::decomposable || flip_keeps_chordal(graph_, first, second)) &&
           (removes(edit) || space_->allows_edge(graph_, first, second));
  }

  int apply(int edit) override {
    edge_count_ += removes(edit) ? -1 : 1;
    graph_.flip_edge(edges_[edit].first, edges_[edit].second);
    set_key(key_after(edit));
    return edit;
  }

  void reset(const Model& model) override {
    graph_ = model.graph();
    edge_count_ = graph_.edge_count();
    set_key(0);
    for (int edit = 0; edit < edit_count(); ++edit) {
      if (removes(edit)) {
        set_key(key_after(edit));
      }
    }
  }

 private:
  // Between chordal graphs, an edge lies in one clique: itself with its common neighbours.
  [[nodiscard]] double log_evidence_from(int undo, double before) const override {
    const CachedScore* score = target().score;
    if (score == nullptr || space_->kind() != Space::decomposable) {
      return Walker::log_evidence_from(undo, before);
    }
    const auto [first, second] = edges_[undo];
    const VariableSet shared = graph_.neighbours(first) & graph_.neighbours(second);
    const double joined = score->log_evidence(Component{shared.with(first).with(second)});
    if (joined == log_zero) {
      return log_zero;
    }
    const double log_bayes_factor = joined - score->log_evidence(Component{shared.with(first)}) -
                                    score->log_evidence(Component{shared.with(second)}) +
                                    (shared.empty() ? 0 : score->log_evidence(Component{shared}));
    return removes(undo) ? before + log_bayes_factor : before - log_bayes_factor;
  }

  const ModelSpace* space_;
  std::span<const std::pair<int, int>> edges_;
  Graph graph_;
  int edge_count_ = 0;
};

}  // namespace

std::unique_ptr<Walker> make_graph_walker(const Target& target) {
  return std::make_unique<GraphWalker>(target);
}

}  // namespace primejump
