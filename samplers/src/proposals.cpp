#include "proposals.hpp"

#include <algorithm>
#include <numbers>

namespace primejump {

std::optional<TriangleProposal> TriangleProposal::draw(Walker& walker, Space space,
                                                       const VariableSet& triangle,
                                                       Random& random) {
  TriangleProposal proposal(walker);
  const bool removes = proposal.change_.removes = walker.contains(triangle);
  const bool has_own_edit = space == Space::hierarchical;
  bool is_possible = !(removes && has_own_edit) || proposal.take(triangle);
  for (const int left_out : triangle) {
    if (const VariableSet edge = triangle.without(left_out);
        removes ? random() % 2 == 0 : !walker.contains(edge)) {
      is_possible = is_possible && proposal.take(edge);
    }
  }
  is_possible = is_possible && (removes || !has_own_edit || proposal.take(triangle));
  proposal.key_ = walker.key();
  proposal.go_back();
  return is_possible && !proposal.route_.empty() ? std::optional(std::move(proposal))
                                                 : std::nullopt;
}

bool TriangleProposal::take(const VariableSet& term) {
  const std::optional<int> edit = walker_->find_edit(term);
  if (!edit || !walker_->allows(*edit)) {
    return false;
  }
  const Change step = walker_->change(*edit);
  change_.terms.insert(change_.terms.end(), step.terms.begin(), step.terms.end());
  walker_->apply(*edit);
  route_.push_back(term);
  return true;
}

void TriangleProposal::apply() const {
  for (const VariableSet& term : route_) {
    walker_->apply(walker_->find_edit(term).value());
  }
}

void TriangleProposal::go_back() const {
  for (std::size_t index = route_.size(); index-- > 0;) {
    walker_->apply(walker_->find_edit(route_[index]).value());
  }
}

Model TriangleProposal::model() const {
  apply();
  Model result = walker_->model();
  go_back();
  return result;
}

Rating TriangleProposal::rate(const Rating& /*current*/, std::optional<double> log_evidence) const {
  apply();
  const Rating rating = walker_->rate(log_evidence);
  go_back();
  return rating;
}

// There is one way to add, and eight subsets to remove. The numbers of edits play no part.
double TriangleProposal::log_hastings(const Rating& from, const Rating& to) const {
  return ((change_.removes ? 3 : -3) * std::numbers::ln2) - (from.log_proposals - to.log_proposals);
}

}  // namespace primejump
