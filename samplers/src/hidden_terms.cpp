#include <primejump/samplers/hidden_terms.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

#include <tbb/parallel_for.h>

namespace primejump {
namespace {

constexpr int highest_order = 6;
constexpr double budget = 5e5;
constexpr std::size_t most_terms = 24;

using Members = std::vector<int>;
/// With minus its gain, so that the strongest sorts first.
using Found = std::vector<std::pair<double, VariableSet>>;

Members without(Members members, std::size_t position) {
  members.erase(members.begin() + static_cast<std::ptrdiff_t>(position));
  return members;
}

/// Whether the saturated model beats every model that lacks one edge, and if so by how much.
double gain_of(const CachedScore& score, const Members& members) {
  const double whole = score.log_saturated(members);
  double gain = whole == log_zero ? 0 : -log_zero;
  for (std::size_t second = 1; second < members.size() && gain > 0; ++second) {
    const Members rest = without(members, second);
    for (std::size_t first = 0; first < second && gain > 0; ++first) {
      const double shared = members.size() > 2 ? score.log_saturated(without(rest, first)) : 0;
      gain = std::min(gain, whole + shared - score.log_saturated(rest) -
                                score.log_saturated(without(members, first)));
    }
  }
  return gain;
}

/// Tries every way of adding later variables up to `order`.
void scan(const Target& target, Members& members, std::size_t order, Found& found) {
  if (members.size() < order) {
    for (members.push_back(members.back() + 1); members.back() < target.space->variable_count();
         ++members.back()) {
      scan(target, members, order, found);
    }
    members.pop_back();
    return;
  }
  const double gain = gain_of(*target.score, members);
  for (std::size_t position = 0; position < order && gain > 0; ++position) {
    if (gain_of(*target.score, without(members, position)) <= 0) {
      VariableSet term;
      std::ranges::for_each(members, [&](int variable) { term.insert(variable); });
      if (target.space->allows(term)) {
        found.emplace_back(-gain, std::move(term));
      }
      return;
    }
  }
}

}  // namespace

std::vector<VariableSet> find_hidden_terms(const Target& target, const std::stop_token& stop) {
  const int count = target.space->variable_count();
  std::vector<Found> by_first(count);
  double sets = count * (count - 1) / 2.0;
  for (int order = 3; order <= std::min(count, highest_order); ++order) {
    sets *= (count - order + 1.0) / order;
    if (sets * (0.3 + target.score->score().cost({VariableSet::first(order)})) > budget) {
      break;
    }
    tbb::parallel_for(0, count, [&](int first) {
      if (Members members{first}; !stop.stop_requested()) {
        scan(target, members, order, by_first[first]);
      }
    });
  }
  Found found;
  std::ranges::for_each(
      by_first, [&](const Found& part) { found.insert(found.end(), part.begin(), part.end()); });
  std::ranges::sort(found);
  std::vector<VariableSet> terms(std::min(found.size(), most_terms));
  std::transform(found.begin(), found.begin() + std::ssize(terms), terms.begin(),
                 [](const auto& entry) { return entry.second; });
  return terms;
}

}  // namespace primejump
