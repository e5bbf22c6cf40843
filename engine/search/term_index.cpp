#include "search/term_index.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace primejump {
namespace {

constexpr double most_listed = 6e7;
constexpr double most_distinct = 2e6;

struct Generator {
  int uses = 0;
  std::vector<int> numbers;
};

/// The highest order whose terms fit the bounds, if that leaves any out. Pairs always count.
std::optional<int> find_order_limit(const std::unordered_map<VariableSet, Generator>& generators) {
  std::map<int, std::pair<double, double>> distinct_and_uses;
  for (const auto& [variables, generator] : generators) {
    auto& [distinct, uses] = distinct_and_uses[variables.size()];
    distinct += 1;
    uses += generator.uses;
  }
  double distinct_terms = 0;
  double listed_terms = 0;
  for (int order = 3; order <= distinct_and_uses.rbegin()->first; ++order) {
    for (const auto& [size, counts] : distinct_and_uses) {
      double subsets = 1;
      for (int chosen = 0; chosen < order; ++chosen) {
        subsets *= (size - chosen) / (chosen + 1.0);
      }
      distinct_terms += subsets * counts.first;
      listed_terms += subsets * counts.second;
    }
    if (distinct_terms > most_distinct || listed_terms > most_listed) {
      return order - 1;
    }
  }
  return std::nullopt;
}

}  // namespace

TermIndex::TermIndex(std::span<const Model* const> models) {
  std::unordered_map<VariableSet, Generator> generators;
  for (const Model* model : models) {
    for (const VariableSet& generator : model->generators()) {
      ++generators[generator].uses;
    }
  }
  order_limit_ = find_order_limit(generators);
  std::vector<std::size_t> last_model;
  for (const Model* model : models) {
    for (const VariableSet& generator : model->generators()) {
      std::vector<int>& numbers = generators[generator].numbers;
      if (numbers.empty()) {
        add_subsets({}, generator, numbers);
        last_model.resize(terms_.size());
      }
      for (const int number : numbers) {
        if (std::exchange(last_model[number], starts_.size()) != starts_.size()) {
          lists_.push_back(number);
        }
      }
    }
    starts_.push_back(lists_.size());
  }
}

void TermIndex::add_subsets(const VariableSet& chosen, VariableSet rest,
                            std::vector<int>& numbers) {
  if (chosen.size() > 1) {
    const auto [entry, is_new] = numbers_.try_emplace(chosen, size());
    if (is_new) {
      terms_.push_back(chosen);
    }
    numbers.push_back(entry->second);
  }
  while (!rest.empty() && chosen.size() != order_limit_) {
    const int next = rest.front();
    rest.erase(next);
    add_subsets(chosen.with(next), rest, numbers);
  }
}

std::optional<int> TermIndex::find(const VariableSet& term) const {
  const auto found = numbers_.find(term);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace primejump
