#include <primejump/graphs/variable_set.hpp>

#include <algorithm>

namespace primejump {

VariableSet VariableSet::first(int count) {
  VariableSet result;
  result.low_ = count < word_bits ? bit(count) - 1 : ~std::uint64_t{0};
  for (int variable = count - 1; variable >= word_bits; --variable) {
    result.flip_high(variable);
  }
  return result;
}

int VariableSet::high_count_shared(const VariableSet& other) const {
  int count = 0;
  for (std::size_t index = 1; index <= high_->size(); ++index) {
    if (const std::uint64_t shared = word(index) & other.word(index); shared != 0) {
      count += count_bits(shared);
    }
  }
  return count;
}

bool VariableSet::high_is_subset_of(const VariableSet& other) const {
  for (std::size_t index = 1; index <= high_->size(); ++index) {
    if ((word(index) & ~other.word(index)) != 0) {
      return false;
    }
  }
  return true;
}

bool VariableSet::high_intersects(const VariableSet& other) const {
  for (std::size_t index = 1; index <= high_->size(); ++index) {
    if ((word(index) & other.word(index)) != 0) {
      return true;
    }
  }
  return false;
}

std::strong_ordering VariableSet::compare_wide(const VariableSet& other) const {
  return std::lexicographical_compare_three_way(begin(), end(), other.begin(), end());
}

std::uint64_t VariableSet::wide_hash() const {
  std::uint64_t hash = mix_bits(low_);
  for (const std::uint64_t bits : *high_) {
    hash = mix_bits(hash ^ bits);
  }
  return hash;
}

void VariableSet::copy_high(const VariableSet& other) {
  if (high_ && other.high_) {
    *high_ = *other.high_;
    return;
  }
  high_ = other.high_ ? std::make_unique<std::vector<std::uint64_t>>(*other.high_) : nullptr;
}

void VariableSet::flip_high(int variable) {
  const std::size_t index = variable / word_bits;
  grow_high(index)[index - 1] ^= bit(variable);
  trim_high();
}

void VariableSet::unite_high(const VariableSet& other) {
  auto& words = grow_high(other.high_->size());
  for (std::size_t index = 0; index < other.high_->size(); ++index) {
    words[index] |= (*other.high_)[index];
  }
}

void VariableSet::mask_high(const VariableSet& other, std::uint64_t inversion) {
  for (std::size_t index = 1; index <= high_->size(); ++index) {
    (*high_)[index - 1] &= other.word(index) ^ inversion;
  }
  trim_high();
}

std::vector<std::uint64_t>& VariableSet::grow_high(std::size_t words) {
  if (!high_) {
    high_ = std::make_unique<std::vector<std::uint64_t>>(words);
  } else if (high_->size() < words) {
    high_->resize(words);
  }
  return *high_;
}

void VariableSet::trim_high() {
  while (!high_->empty() && high_->back() == 0) {
    high_->pop_back();
  }
  if (high_->empty()) {
    high_.reset();
  }
}

}  // namespace primejump
