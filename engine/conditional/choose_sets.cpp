#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "conditional/division.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_sets = 64;
// A tree stops growing before its large strata hold less than this share of the cases.
constexpr double least_share_searched = 0.9;
// How closely a variable is related to the rest is judged from this many of them.
constexpr int most_compared = 32;
constexpr std::size_t most_hidden_tried = 256;

class SetChooser {
 public:
  SetChooser(const Division& division, const std::stop_token& stop)
      : division_(&division),
        table_(&division.table()),
        closeness_(table_->variable_count()),
        uses_(table_->variable_count()) {
    const int count = table_->variable_count();
    const int stride = ((count - 1) / most_compared) + 1;
    tbb::parallel_for(0, count, [&](int variable) {
      for (int other = 0; other < count && !stop.stop_requested(); other += stride) {
        closeness_[variable] += other == variable ? 0 : split_gain(other, {}, variable);
      }
    });
    for (int variable = 0; variable < count; ++variable) {
      if (share_searched({variable}) > 0) {
        usable_.insert(variable);
      }
    }
  }

  std::vector<VariableSet> run() {
    std::vector<VariableSet> sets{grow_tree(usable_)};
    while (sets.size() < most_sets) {
      const auto hidden = minimal_hidden_sets(sets, division_->order, most_hidden_tried);
      const auto wanted = std::ranges::find_if(
          hidden, [&](const VariableSet& term) { return !usable_.is_subset_of(term); });
      if (wanted == hidden.end()) {
        break;
      }
      sets.push_back(grow_tree(usable_ - *wanted));
    }
    return sets;
  }

 private:
  /// The saturated model's log likelihood on a margin, but for a constant, less Akaike's penalty.
  [[nodiscard]] double fit_of(const VariableSet& margin) const {
    double sum = 0;
    for (const double count : table_->occupied_margin(margin)) {
      sum += (count * std::log(count)) - 1;
    }
    return sum;
  }

  /// What splitting every leaf by one more variable tells about the response.
  [[nodiscard]] double split_gain(int response, const VariableSet& splits, int next) const {
    const VariableSet finer = splits.with(next);
    const double leaves =
        splits.empty() ? table_->total() * std::log(table_->total()) : fit_of(splits);
    return fit_of(finer.with(response)) - fit_of(finer) - fit_of(splits.with(response)) + leaves;
  }

  [[nodiscard]] double share_searched(const VariableSet& set) const {
    if (table_->cell_count(set) > most_strata) {
      return 0;
    }
    double cases = 0;
    for (const double count : table_->occupied_margin(set)) {
      cases += count >= division_->min_cases ? count : 0;
    }
    return cases / table_->total();
  }

  /// The best of the candidates that are in the fewest sets, which keeps the sets apart.
  template <class Merit>
  [[nodiscard]] int pick(const VariableSet& candidates, const Merit& merit) const {
    std::pair best{-static_cast<int>(most_sets) - 1, 0.0};
    int chosen = 0;
    for (const int variable : candidates) {
      if (-uses_[variable] >= best.first) {
        if (const std::pair rank{-uses_[variable], merit(variable)}; rank > best) {
          best = rank;
          chosen = variable;
        }
      }
    }
    return chosen;
  }

  /// A response, and the first splits of a classification tree for it. Each level of the tree
  /// splits on one variable, so that its leaves are strata.
  VariableSet grow_tree(const VariableSet& candidates) {
    const int response = pick(candidates, [&](int variable) {
      return closeness_[variable] * share_searched({variable});
    });
    VariableSet set{response};
    while (set.size() < division_->set_size) {
      VariableSet affordable;
      for (const int variable : candidates - set) {
        if (uses_[variable] <= uses_[response] + (set_count_ > division_->order ? 1 : 0) &&
            share_searched(set.with(variable)) >= least_share_searched) {
          affordable.insert(variable);
        }
      }
      if (affordable.empty()) {
        break;
      }
      set.insert(pick(affordable, [&](int variable) {
        return split_gain(response, set.without(response), variable);
      }));
    }
    for (const int variable : set) {
      ++uses_[variable];
    }
    ++set_count_;
    return set;
  }

  const Division* division_;
  const Table* table_;
  std::vector<double> closeness_;
  // The variables that have a stratum large enough.
  VariableSet usable_;
  std::vector<int> uses_;
  int set_count_ = 0;
};

}  // namespace

std::vector<ConditioningSet> choose_sets(const Division& division, const std::stop_token& stop) {
  const bool is_given = !division.given.empty();
  std::vector<ConditioningSet> sets;
  for (const VariableSet& variables :
       is_given ? division.given : SetChooser(division, stop).run()) {
    sets.push_back(
        {.variables = variables,
         .origin = is_given ? ConditioningSet::Origin::given : ConditioningSet::Origin::tree});
  }
  return sets;
}

}  // namespace primejump
