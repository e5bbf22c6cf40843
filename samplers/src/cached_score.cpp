#include <primejump/samplers/cached_score.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>

#include <primejump/samplers/log_math.hpp>

#include "user_values.hpp"

namespace primejump {
namespace {

constexpr std::size_t ways = 4;

// Scattered entries take a page each, so the cache is no larger than a search is likely to fill.
std::size_t useful_entries(std::size_t variable_count, bool is_nodewise) {
  const std::size_t all = is_nodewise ? variable_count + 1 : (3 * variable_count) - 1;
  return std::size_t{1} << std::clamp<std::size_t>(std::min(all, 19 + (variable_count / 8)), 8, 30);
}

VariableSet set_of(std::span<const int> variables) {
  VariableSet set;
  std::ranges::for_each(variables, [&](int variable) { set.insert(variable); });
  return set;
}

}  // namespace

CachedScore::CachedScore(const Score& score, std::size_t most_bytes)
    : score_(&score),
      nodewise_(dynamic_cast<const NodewiseScore*>(&score)),
      entry_count_(std::min(useful_entries(score.variable_names().size(), is_nodewise()),
                            std::max(std::bit_floor(most_bytes / sizeof(Entry)), ways))),
      entries_(static_cast<Entry*>(std::calloc(entry_count_, sizeof(Entry)))) {
  if (!entries_) {
    throw std::bad_alloc();
  }
  for (std::size_t variable = 0; variable < score.variable_names().size(); ++variable) {
    variable_keys_.push_back(mix_bits(~variable));
  }
}

template <class Variables>
std::uint64_t CachedScore::sum_of_keys(const Variables& variables) const {
  std::uint64_t sum = 0;
  for (const int variable : variables) {
    sum += variable_keys_[variable];
  }
  return sum;
}

template <class Compute>
double CachedScore::recall(std::uint64_t sum, Compute compute) const {
  const std::uint64_t key = mix_bits(sum);
  const std::span entries(entries_.get(), entry_count_);
  const std::size_t bucket = key & (entries.size() - ways);
  std::size_t victim = bucket + (key % ways);
  for (std::size_t index = bucket; index < bucket + ways; ++index) {
    const std::uint64_t check =
        std::atomic_ref(entries[index].check).load(std::memory_order_relaxed);
    const std::uint64_t value =
        std::atomic_ref(entries[index].value).load(std::memory_order_relaxed);
    if ((check ^ value) == key) {
      return std::bit_cast<double>(value);
    }
    if (check == 0) {
      victim = index;
      break;
    }
  }
  const double result = compute();
  const auto value = std::bit_cast<std::uint64_t>(result);
  std::atomic_ref(entries[victim].value).store(value, std::memory_order_relaxed);
  std::atomic_ref(entries[victim].check).store(key ^ value, std::memory_order_relaxed);
  return result;
}

double CachedScore::log_evidence(const Component& component) const {
  std::uint64_t sum = sum_of_keys(component.variables);
  for (const VariableSet& generator : component.generators) {
    sum += generator.hash();
  }
  return recall(sum, [&] { return checked_log_evidence(*score_, component); });
}

double CachedScore::log_saturated(std::span<const int> variables) const {
  return recall(sum_of_keys(variables),
                [&] { return checked_log_evidence(*score_, {set_of(variables)}); });
}

double CachedScore::log_conditional(int variable, std::span<const int> neighbours) const {
  return recall(sum_of_keys(neighbours) + mix_bits(variable_keys_[variable]),
                [&] { return checked_log_conditional(*nodewise_, variable, set_of(neighbours)); });
}

double CachedScore::log_evidence(const Model& model) const {
  double total = 0;
  if (is_nodewise()) {
    const Graph graph = model.graph();
    std::vector<int> neighbours;
    for (int variable = 0; variable < model.variable_count(); ++variable) {
      neighbours.assign(graph.neighbours(variable).begin(), VariableSet::end());
      total += log_conditional(variable, neighbours);
    }
    return total;
  }
  const Decomposition parts = score_->split(model);
  for (const Component& component : parts.components) {
    total += log_evidence(component);
    if (total == log_zero) {
      return total;
    }
  }
  for (const VariableSet& separator : parts.separators) {
    total -= log_evidence(Component{separator});
    if (total == -log_zero) {
      refuse_ruled_out_part(*score_, separator);
    }
  }
  return total;
}

double CachedScore::cost(const Model& model) const {
  double costliest = 0;
  for (const Component& component : score_->split(model).components) {
    costliest = std::max(costliest, score_->cost(component));
  }
  return costliest + (0.2 * model.variable_count());
}

}  // namespace primejump
