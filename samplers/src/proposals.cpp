#include "proposals.hpp"

#include <algorithm>
#include <cmath>

namespace primejump {
namespace {

/// Lays a split, the reverse of a merge's order, and returns its log probability. `drops` decides
/// each term that is free when its turn comes, given the probability of keeping it.
template <class Drops>
double lay_split(Route& route, const VariableSet& set, std::vector<VariableSet> terms,
                 const Guide& guide, const Drops& drops) {
  double log_probability = 0;
  std::ranges::reverse(terms);
  for (const VariableSet& term : terms) {
    if (term == set) {
      route.take(term);
    } else if (route.is_open(term)) {
      const double support = guide.support_of(term);
      log_probability += std::log(drops(term, support) && route.take(term) ? 1 - support : support);
    }
  }
  route.finish();
  return log_probability;
}

}  // namespace

std::optional<MergeProposal> MergeProposal::draw(Walker& walker, Space space,
                                                 const VariableSet& set, const Guide& guide,
                                                 Random& random) {
  MergeProposal proposal(walker, walker.contains(set));
  if (proposal.removes() && space == Space::hierarchical && !proposal.is_open(set)) {
    return std::nullopt;
  }
  const std::vector<VariableSet> terms = editable_terms(set, space);
  bool is_possible = true;
  if (proposal.removes()) {
    proposal.log_split_probability_ = lay_split(
        proposal, set, terms, guide,
        [&](const VariableSet& /*term*/, double support) { return random.uniform() >= support; });
  } else {
    is_possible = proposal.take_missing(terms);
    if (Route back(walker, true); is_possible) {
      proposal.log_split_probability_ =
          lay_split(back, set, terms, guide, [&](const VariableSet& term, double /*support*/) {
            return std::ranges::count(proposal.terms(), term) > 0;
          });
    }
    proposal.finish();
  }
  return is_possible && !proposal.terms().empty() ? std::optional(std::move(proposal))
                                                  : std::nullopt;
}

// There is one way to merge. The numbers of edits play no part.
double MergeProposal::log_hastings(const Rating& from, const Rating& to) const {
  return (removes() ? -log_split_probability_ : log_split_probability_) -
         (from.log_proposals - to.log_proposals);
}

}  // namespace primejump
