#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>

#include <fmt/format.h>

#include <primejump/error.hpp>
#include <primejump/graphs/model.hpp>

#include "generator_index.hpp"

namespace primejump {
namespace {

void drop_covered_by_pairs(std::vector<VariableSet>& sets) {
  for (VariableSet& set : sets) {
    const auto covers = [&](const VariableSet& other) {
      return set.is_subset_of(other) && &other != &set;
    };
    if (std::ranges::any_of(sets, covers)) {
      set = {};
    }
  }
}

// Only a larger set can cover another, so sets of one size are never compared.
void drop_covered_by_index(std::vector<VariableSet>& sets) {
  std::ranges::sort(sets);
  sets.erase(std::ranges::unique(sets).begin(), sets.end());
  std::map<int, std::vector<VariableSet*>, std::greater<>> by_size;
  for (VariableSet& set : sets) {
    by_size[set.size()].push_back(&set);
  }
  by_size.erase(0);
  GeneratorIndex larger(variable_bound(sets));
  int position = 0;
  for (const auto& [size, group] : by_size) {
    for (VariableSet* set : group) {
      if (!larger.holders(*set).empty()) {
        *set = {};
      }
    }
    for (const VariableSet* set : group) {
      larger.add(position++, *set);
    }
  }
}

constexpr int max_listed_order = 24;
constexpr std::size_t max_listed_terms = std::size_t{1} << unsigned{max_listed_order};

[[noreturn]] void refuse_listing_terms() {
  throw InputError(
      fmt::format("The model has more than {} terms, too many to list. Use smaller interactions.",
                  max_listed_terms));
}

}  // namespace

std::vector<VariableSet> maximal_sets(std::vector<VariableSet> sets) {
  constexpr std::size_t most_for_pairs = 128;
  if (sets.size() <= most_for_pairs) {
    drop_covered_by_pairs(sets);
  } else {
    drop_covered_by_index(sets);
  }
  std::erase_if(sets, [](const VariableSet& set) { return set.empty(); });
  if (!std::ranges::is_sorted(sets)) {
    std::ranges::sort(sets);
  }
  return sets;
}

std::vector<VariableSet> terms_of(std::span<const VariableSet> generators) {
  std::size_t at_most = 0;
  for (const VariableSet& generator : generators) {
    if (generator.size() > max_listed_order) {
      refuse_listing_terms();
    }
    at_most += std::size_t{1} << static_cast<unsigned>(generator.size());
  }
  constexpr std::size_t most_reserved = 4096;
  std::vector<VariableSet> terms;
  terms.reserve(std::min(at_most, most_reserved));
  for (const int variable : union_of(generators)) {
    terms.push_back({variable});
  }
  // Extending each term in turn by later variables yields every term once, already in order.
  const GeneratorIndex index(variable_bound(generators), generators);
  for (std::size_t next = 0; next < terms.size(); ++next) {
    VariableSet partners;
    for (const int holder : index.holders(terms[next])) {
      partners |= generators[holder];
    }
    const int last = terms[next].back();
    for (const int variable : partners) {
      if (variable > last) {
        terms.push_back(terms[next].with(variable));
      }
    }
    if (terms.size() > max_listed_terms) {
      refuse_listing_terms();
    }
  }
  return terms;
}

}  // namespace primejump
