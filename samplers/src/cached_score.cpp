#include <primejump/samplers/cached_score.hpp>

#include <algorithm>
#include <bit>

#include <primejump/samplers/log_math.hpp>

namespace primejump {
namespace {

constexpr std::size_t ways = 4;

std::size_t entry_count(std::size_t variable_count) {
  return std::size_t{1} << std::clamp<std::size_t>((3 * variable_count) - 1, 8, 21);
}

}  // namespace

CachedScore::CachedScore(const Score& score)
    : score_(&score), entries_(entry_count(score.variable_names().size())) {}

double CachedScore::log_evidence(const Component& component) const {
  // Two independent hashes: one picks the bucket and the other tells its entries apart.
  std::uint64_t key = component.variables.hash();
  std::uint64_t place = mix_bits(key);
  for (const VariableSet& generator : component.generators) {
    const std::uint64_t hash = generator.hash();
    key += hash;
    place += mix_bits(~hash);
  }
  const std::size_t bucket = place & (entries_.size() - ways);
  std::size_t victim = bucket + (place % ways);
  for (std::size_t index = bucket; index < bucket + ways; ++index) {
    const std::uint64_t check = entries_[index].check.load(std::memory_order_relaxed);
    const std::uint64_t value = entries_[index].value.load(std::memory_order_relaxed);
    if ((check ^ value) == key) {
      return std::bit_cast<double>(value);
    }
    if (check == 0) {
      victim = index;
      break;
    }
  }
  const double result = score_->log_evidence(component);
  const auto value = std::bit_cast<std::uint64_t>(result);
  entries_[victim].value.store(value, std::memory_order_relaxed);
  entries_[victim].check.store(key ^ value, std::memory_order_relaxed);
  return result;
}

double CachedScore::log_evidence(const Model& model) const {
  const Decomposition parts = decompose(model);
  double total = 0;
  for (const Component& component : parts.components) {
    total += log_evidence(component);
    if (total == log_zero) {
      return total;
    }
  }
  for (const VariableSet& separator : parts.separators) {
    total -= log_evidence(Component{separator});
  }
  return total;
}

double CachedScore::cost(const Model& model) const {
  double costliest = 0;
  for (const Component& component : decompose(model).components) {
    costliest = std::max(costliest, score_->cost(component));
  }
  return costliest + (0.4 * model.variable_count());
}

}  // namespace primejump
