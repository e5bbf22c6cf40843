#include "route.hpp"

#include <algorithm>

namespace primejump {

bool Route::is_open(const VariableSet& term) const {
  const std::optional<int> edit = walker_->find_edit(term);
  return edit && walker_->removes(*edit) == removes_ && walker_->allows(*edit);
}

int Route::edit_of(const VariableSet& term) const { return walker_->find_edit(term).value(); }

bool Route::take(const VariableSet& term) {
  if (!is_open(term)) {
    return false;
  }
  walker_->apply(edit_of(term));
  terms_.push_back(term);
  return true;
}

bool Route::take_missing(const std::vector<VariableSet>& terms) {
  return std::ranges::all_of(
      terms, [&](const VariableSet& term) { return walker_->contains(term) || take(term); });
}

void Route::finish() {
  key_ = walker_->key();
  go_back();
}

void Route::apply() const {
  for (const VariableSet& term : terms_) {
    walker_->apply(edit_of(term));
  }
}

void Route::go_back() const {
  for (std::size_t index = terms_.size(); index-- > 0;) {
    walker_->apply(edit_of(terms_[index]));
  }
}

Change Route::change() const {
  Change change{.terms = {}, .removes = removes_};
  for (const VariableSet& term : terms_) {
    const int edit = edit_of(term);
    const Change step = walker_->change(edit);
    change.terms.insert(change.terms.end(), step.terms.begin(), step.terms.end());
    walker_->apply(edit);
  }
  go_back();
  return change;
}

Model Route::model() const {
  apply();
  Model result = walker_->model();
  go_back();
  return result;
}

Rating Route::rate(const Rating& current, std::optional<double> log_evidence) const {
  if (terms_.size() == 1) {
    return walker_->rate_after(edit_of(terms_.front()), current, log_evidence);
  }
  apply();
  const Rating rating = walker_->rate(log_evidence);
  go_back();
  return rating;
}

std::vector<VariableSet> editable_terms(const VariableSet& set, Space space) {
  std::vector<VariableSet> terms;
  if (space == Space::hierarchical) {
    terms = terms_of({&set, 1});
    terms.erase(terms.begin(), terms.begin() + set.size());
    return terms;
  }
  for (const int first : set) {
    for (const int second : set) {
      if (first < second) {
        terms.push_back({first, second});
      }
    }
  }
  return terms;
}

}  // namespace primejump
