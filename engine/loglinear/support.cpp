#include "loglinear/support.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "loglinear/identification.hpp"
#include "loglinear/margins.hpp"
#include "table/patterns.hpp"

namespace primejump {
namespace {

/// Answers for the margins that were asked about lately.
template <class Value>
class Recall {
 public:
  template <class Compute>
  std::shared_ptr<const Value> of(const VariableSet& margin, Compute compute) {
    std::unique_lock lock(mutex_);
    if (const auto found = known_.find(margin); found != known_.end()) {
      return found->second;
    }
    lock.unlock();
    auto value = std::make_shared<const Value>(compute());
    lock.lock();
    constexpr std::size_t overhead = 1024;
    constexpr std::size_t most_size = std::size_t{1} << 25U;
    size_ += overhead + value->size();
    if (size_ > most_size) {
      known_.clear();
      size_ = 0;
    }
    known_.emplace(margin, value);
    return value;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<VariableSet, std::shared_ptr<const Value>> known_;
  std::size_t size_ = 0;
};

VariableSet scope_of(const CellPattern& pattern, const std::vector<int>& levels) {
  VariableSet scope;
  for (const auto& [variable, level] : pattern) {
    scope.insert(variable);
  }
  if (const double cells = count_cells(levels, scope); cells > Support::most_pattern_cells) {
    throw SettingError(
        impossible_key,
        fmt::format("a pattern names {} variables, which have {:g} combinations of levels; "
                    "the limit is {}. Name only the variables that make it impossible.",
                    scope.size(), cells, Support::most_pattern_cells));
  }
  return scope;
}

// Zeros that are listed cell by cell would otherwise tie all the variables together.
void drop_idle_variables(Factor& mask, const std::vector<int>& levels) {
  for (const int variable : VariableSet(mask.variables)) {
    const VariableSet rest = mask.variables.without(variable);
    const std::vector<int> index = margin_index(levels, mask.variables, rest);
    std::vector<double> values(index.size() / levels[variable]);
    for (std::size_t cell = 0; cell < index.size(); ++cell) {
      values[index[cell]] = mask.values[cell];
    }
    if (std::ranges::equal(mask.values, index, {}, {}, [&](int cell) { return values[cell]; })) {
      mask = {rest, std::move(values)};
    }
  }
}

std::vector<Factor> masks_of(std::span<const CellPattern> patterns,
                             const std::vector<int>& levels) {
  std::map<VariableSet, std::vector<double>> by_scope;
  for (const CellPattern& pattern : patterns) {
    const VariableSet scope = scope_of(pattern, levels);
    std::vector<double>& values = by_scope[scope];
    values.resize(static_cast<std::size_t>(count_cells(levels, scope)), 1);
    values[cell_number(scope, levels, [&](int variable) { return pattern.at(variable); })] = 0;
  }
  std::vector<Factor> masks;
  masks.reserve(by_scope.size());
  for (auto& [scope, values] : by_scope) {
    drop_idle_variables(masks.emplace_back(Factor{scope, std::move(values)}), levels);
  }
  return masks;
}

ProductTable product_of(const std::vector<Factor>& masks, const std::vector<int>& levels) {
  const bool rules_out_all =
      std::ranges::any_of(masks, [](const Factor& mask) { return mask.variables.empty(); });
  auto product = rules_out_all ? std::nullopt : ProductTable::of(levels, masks);
  if (!product) {
    throw SettingError(impossible_key,
                       "the patterns leave no cell possible, or join so many variables in cycles "
                       "that the possible cells cannot be counted. Give fewer.");
  }
  return std::move(*product);
}

}  // namespace

struct Support::Memory {
  Recall<std::vector<bool>> possible;
  Recall<std::vector<VariableSet>> ties;
};

Support::Support(std::vector<int> levels, std::span<const CellPattern> impossible)
    : levels_(std::move(levels)),
      patterns_(impossible.begin(), impossible.end()),
      masks_(masks_of(impossible, levels_)),
      table_(product_of(masks_, levels_)),
      memory_(std::make_unique<Memory>()) {
  Design design;
  for (const Factor& mask : masks_) {
    if (mask.variables.size() < 2) {
      continue;
    }
    ties_.sets.push_back(mask.variables);
    std::vector<VariableSet> main_effects;
    for (const int variable : mask.variables) {
      main_effects.push_back({variable});
    }
    design.assign(main_effects, levels_);
    constexpr int most_parameters = 1500;
    if (const double cells = cell_count(mask.variables);
        cells <= design.parameter_count() && design.parameter_count() <= most_parameters &&
        cells == Identification(design, this).count()) {
      ties_.implied_terms.push_back(mask.variables);
    }
  }
  find_determined();
}

Support::~Support() = default;

bool Support::determines(int variable, int other) const {
  return cell_count({variable, other}) == cell_count({variable});
}

void Support::find_determined() {
  std::vector<VariableSet> determined(levels_.size());
  for (const Factor& mask : masks_) {
    // Then it would take at least half the cells.
    if (2 * std::ranges::count(mask.values, 0.0) < std::ssize(mask.values)) {
      continue;
    }
    for (const int variable : mask.variables) {
      for (const int other : mask.variables.without(variable)) {
        if (determines(variable, other)) {
          determined[variable].insert(other);
        }
      }
    }
  }
  for (const int between : variables()) {
    for (const int variable : variables()) {
      if (determined[variable].contains(between)) {
        determined[variable] |= determined[between];
      }
    }
  }
  if (!std::ranges::all_of(determined, &VariableSet::empty)) {
    ties_.determined = std::move(determined);
  }
}

std::shared_ptr<const std::vector<bool>> Support::possible(const VariableSet& tied) const {
  return memory_->possible.of(tied, [&] {
    const std::vector<double> shares = table_.margin(tied);
    return std::vector<bool>(shares.begin(), shares.end());
  });
}

// Patterns that meet outside the margin act as one on the variables that they have inside it.
std::vector<VariableSet> Support::find_ties_within(const VariableSet& tied) const {
  std::vector<VariableSet> sets;
  for (const Factor& mask : masks_) {
    const VariableSet outside = mask.variables - tied;
    VariableSet joined = mask.variables;
    std::erase_if(sets, [&](const VariableSet& other) {
      const bool meets = other.intersects(outside);
      if (meets) {
        joined |= other;
      }
      return meets;
    });
    sets.push_back(std::move(joined));
  }
  std::ranges::for_each(sets, [&](VariableSet& set) { set &= tied; });
  sets = maximal_sets(std::move(sets));
  std::erase_if(sets, [&](const VariableSet& set) {
    if (count_cells(levels_, set) > ProductTable::most_cells) {
      return false;
    }
    const auto cells = possible(set);
    return std::find(cells->begin(), cells->end(), false) == cells->end();
  });
  return sets;
}

std::vector<VariableSet> Support::ties_within(const VariableSet& margin) const {
  const VariableSet tied = margin & variables();
  if (tied.empty()) {
    return {};
  }
  return *memory_->ties.of(tied, [&] { return find_ties_within(tied); });
}

std::vector<int> Support::impossible_cells(const VariableSet& margin) const {
  std::vector<int> cells;
  if (const VariableSet tied = margin & variables(); !tied.empty()) {
    const auto is_possible = possible(tied);
    for (int cell = 0; const int index : margin_index(levels_, margin, tied)) {
      if (!(*is_possible)[index]) {
        cells.push_back(cell);
      }
      ++cell;
    }
  }
  return cells;
}

double Support::cell_count(const VariableSet& margin) const {
  std::vector<Factor> masks;
  for (const VariableSet& tie : ties_within(margin)) {
    const auto cells = possible(tie);
    masks.push_back({tie, std::vector<double>(cells->begin(), cells->end())});
  }
  const double share = ProductTable::of(levels_, std::move(masks)).value().mean();
  return std::round(share * count_cells(levels_, margin));
}

}  // namespace primejump
