#include "population/unidentified_terms.hpp"

#include <algorithm>
#include <cstddef>
#include <set>

#include "prior/cells.hpp"
#include "table/patterns.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_groups = 4096;

/// The levels of covariates that the patterns on lists name, alone and together.
std::set<CellPattern> list_groups(const Holes& holes, const VariableSet& lists) {
  std::set<CellPattern> groups{{}};
  for (CellPattern pattern : holes.impossible) {
    if (std::erase_if(pattern, [&](const auto& at) { return lists.contains(at.first); }) == 0) {
      continue;
    }
    std::set<CellPattern> joined{pattern};
    for (CellPattern group : groups.size() < most_groups ? groups : std::set<CellPattern>()) {
      group.insert(pattern.begin(), pattern.end());
      if (std::ranges::includes(group, pattern)) {
        joined.insert(std::move(group));
      }
    }
    groups.merge(joined);
  }
  return groups;
}

bool is_possible(const CellPattern& cells, const Table& table) {
  return !covers(table.holes().impossible, table.variables(), [&](int variable) {
    const auto found = cells.find(variable);
    return found == cells.end() ? Holes::missing : static_cast<Table::Level>(found->second);
  });
}

}  // namespace

std::vector<VariableSet> unidentified_terms(const Table& table) {
  const CellPattern unseen = table.holes().unobserved.value_or(CellPattern());
  const VariableSet lists = variables_of(unseen);
  std::vector<VariableSet> terms{lists};
  for (const CellPattern& group : list_groups(table.holes(), lists)) {
    VariableSet active;
    for (const auto& [list, absent] : unseen) {
      CellPattern cells = group;
      for (cells[list] = 0; cells[list] < std::ssize(table.variables()[list].levels);
           ++cells[list]) {
        if (cells[list] != absent && is_possible(cells, table)) {
          active.insert(list);
        }
      }
    }
    const VariableSet term = active | variables_of(group);
    const auto is_inside = [&](const VariableSet& known) { return known.is_subset_of(term); };
    if (!active.empty() && std::ranges::none_of(terms, is_inside)) {
      terms.push_back(term);
    }
  }
  return terms;
}

}  // namespace primejump
