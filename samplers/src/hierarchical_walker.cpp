#include <algorithm>

#include "walkers.hpp"

namespace primejump {
namespace {

class HierarchicalWalker final : public Walker {
 public:
  explicit HierarchicalWalker(const Target& target) : Walker(target), space_(target.space) {}

  [[nodiscard]] Model model() const override { return Model(graph_.vertex_count(), generators_); }
  [[nodiscard]] Choices choices() const override {
    const auto missing = std::ranges::count(edits_, false, &Edit::removes);
    return {.included = included_, .excluded = static_cast<int>(missing)};
  }
  [[nodiscard]] bool contains(const VariableSet& term) const override {
    return std::ranges::any_of(
        generators_, [&](const VariableSet& generator) { return term.is_subset_of(generator); });
  }
  [[nodiscard]] std::optional<int> find_edit(const VariableSet& term) const override {
    const int index = position(term.hash());
    return index < std::ssize(edits_) && edits_[index].term == term ? std::optional(index)
                                                                    : std::nullopt;
  }
  [[nodiscard]] VariableSet term(int edit) const override { return edits_[edit].term; }
  [[nodiscard]] bool removes(int edit) const override { return edits_[edit].removes; }
  [[nodiscard]] Change change(int edit) const override { return {{term(edit)}, removes(edit)}; }
  [[nodiscard]] bool allows(int /*edit*/) const override { return true; }

  int apply(int edit) override {
    const std::uint64_t edit_key = keys_[edit];
    const VariableSet changed = edits_[edit].term;
    const bool removing = edits_[edit].removes;
    set_key(key_after(edit));
    edits_[edit].removes = !removing;
    included_ += removing ? -1 : 1;
    if (changed.size() == 2) {
      graph_.flip_edge(changed.front(), *std::next(changed.begin()));
    }
    if (removing) {
      remove_generator(changed);
    } else {
      add_generator(changed);
    }
    set_edit_keys(keys_);
    return position(edit_key);
  }

  void reset(const Model& model) override {
    graph_ = model.graph();
    generators_ = model.generators();
    std::erase_if(generators_, [](const VariableSet& generator) { return generator.size() < 2; });
    set_key(0);
    included_ = 0;
    for (const VariableSet& present : terms_of(generators_)) {
      if (is_optional(present)) {
        set_key(key() ^ present.hash());
        ++included_;
      }
    }
    list_edits();
  }

  void assign(const Walker& other) override {
    const auto& source = dynamic_cast<const HierarchicalWalker&>(other);
    graph_ = source.graph_;
    generators_ = source.generators_;
    edits_ = source.edits_;
    keys_ = source.keys_;
    included_ = source.included_;
    set_key(source.key());
    set_edit_keys(keys_);
  }

 private:
  struct Edit {
    VariableSet term;
    bool removes = false;
  };

  [[nodiscard]] bool is_optional(const VariableSet& term) const {
    return term.size() > 1 &&
           (space_->constraints().required.empty() || !space_->required().contains(term));
  }
  [[nodiscard]] int position(std::uint64_t edit_key) const {
    // Lists are short and keys are random, so counting beats a search that mispredicts.
    constexpr std::size_t short_list = 64;
    return static_cast<int>(
        keys_.size() <= short_list
            ? std::ranges::count_if(keys_, [=](std::uint64_t other) { return other < edit_key; })
            : std::ranges::lower_bound(keys_, edit_key) - keys_.begin());
  }

  void list_edits() {
    edits_.clear();
    for (const VariableSet& generator : generators_) {
      if (is_optional(generator)) {
        edits_.push_back({.term = generator, .removes = true});
      }
    }
    for (const auto& [first, second] : space_->free_edges()) {
      if (!graph_.has_edge(first, second)) {
        edits_.push_back({.term = {first, second}});
      }
    }
    for (VariableSet& hole : holes_of(generators_)) {
      if (space_->allows(hole)) {
        edits_.push_back({.term = std::move(hole)});
      }
    }
    std::ranges::sort(edits_, {}, [](const Edit& edit) { return edit.term.hash(); });
    keys_.resize(edits_.size());
    std::ranges::transform(edits_, keys_.begin(),
                           [](const Edit& edit) { return edit.term.hash(); });
    set_edit_keys(keys_);
  }

  void insert_edit(Edit edit) {
    const std::uint64_t edit_key = edit.term.hash();
    const int index = position(edit_key);
    keys_.insert(keys_.begin() + index, edit_key);
    edits_.insert(edits_.begin() + index, std::move(edit));
  }

  void erase_edit(const VariableSet& term) {
    if (const std::optional<int> index = find_edit(term)) {
      keys_.erase(keys_.begin() + *index);
      edits_.erase(edits_.begin() + *index);
    }
  }

  void add_generator(const VariableSet& added) {
    std::erase_if(generators_, [&](const VariableSet& generator) {
      const bool absorbed = generator.is_subset_of(added);
      if (absorbed) {
        erase_edit(generator);
      }
      return absorbed;
    });
    generators_.push_back(added);
    for (const int extra : graph_.common_neighbours(added)) {
      VariableSet larger = added.with(extra);
      if (space_->allows(larger) &&
          std::all_of(added.begin(), VariableSet::end(),
                      [&](int left_out) { return contains(larger.without(left_out)); })) {
        insert_edit({.term = std::move(larger)});
      }
    }
  }

  void remove_generator(const VariableSet& removed) {
    *std::ranges::find(generators_, removed) = generators_.back();
    generators_.pop_back();
    for (const int extra : graph_.common_neighbours(removed)) {
      erase_edit(removed.with(extra));
    }
    if (removed.size() == 2) {
      return;
    }
    for (const int left_out : removed) {
      if (VariableSet face = removed.without(left_out); !contains(face)) {
        generators_.push_back(face);
        if (is_optional(face)) {
          insert_edit({.term = std::move(face), .removes = true});
        }
      }
    }
  }

  const ModelSpace* space_;
  Graph graph_;
  // Interactions only, in no order.
  std::vector<VariableSet> generators_;
  // Sorted by key, so that an edit's number depends on the model and not on the path to it.
  std::vector<Edit> edits_;
  std::vector<std::uint64_t> keys_;
  int included_ = 0;
};

}  // namespace

std::unique_ptr<Walker> make_hierarchical_walker(const Target& target) {
  return std::make_unique<HierarchicalWalker>(target);
}

}  // namespace primejump
