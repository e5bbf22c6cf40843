#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <vector>

namespace primejump {

/// A bijection on 64-bit words in which every input bit affects every output bit.
[[nodiscard]] constexpr std::uint64_t mix_bits(std::uint64_t word) {
  word += 0x9e3779b97f4a7c15U;
  word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31U);
}

/// A set of variables, numbered from 0. Sets within the first 64 never allocate.
class VariableSet {
 public:
  /// Visits the members in increasing order.
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = int;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = int;

    Iterator() = default;
    explicit Iterator(const VariableSet& set) : rest_(set.low_), high_(set.high_.get()) {
      skip_empty_words();
    }
    int operator*() const { return (word_ * word_bits) + std::countr_zero(rest_); }
    Iterator& operator++() {
      rest_ &= rest_ - 1;
      skip_empty_words();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const {
      return rest_ == other.rest_ && (rest_ == 0 || word_ == other.word_);
    }

   private:
    void skip_empty_words() {
      while (rest_ == 0 && high_ != nullptr && word_ < std::ssize(*high_)) {
        rest_ = (*high_)[word_++];
      }
    }

    std::uint64_t rest_ = 0;
    const std::vector<std::uint64_t>* high_ = nullptr;
    int word_ = 0;
  };

  VariableSet() = default;
  VariableSet(std::initializer_list<int> variables) {
    for (const int variable : variables) {
      insert(variable);
    }
  }
  VariableSet(const VariableSet& other) : low_(other.low_) {
    if (other.high_) [[unlikely]] {
      copy_high(other);
    }
  }
  VariableSet(VariableSet&&) noexcept = default;
  VariableSet& operator=(const VariableSet& other) {
    low_ = other.low_;
    if (is_wide(other) && this != &other) [[unlikely]] {
      copy_high(other);
    }
    return *this;
  }
  VariableSet& operator=(VariableSet&&) noexcept = default;
  ~VariableSet() = default;

  /// The variables 0 to count - 1.
  [[nodiscard]] static VariableSet first(int count);

  [[nodiscard]] bool empty() const { return low_ == 0 && !high_; }
  [[nodiscard]] int size() const { return count_shared(*this); }
  /// The smallest member of a set that is not empty.
  [[nodiscard]] int front() const { return *begin(); }
  /// The largest member of a set that is not empty.
  [[nodiscard]] int back() const {
    return high_ ? (static_cast<int>(high_->size()) * word_bits) + last_bit(high_->back())
                 : last_bit(low_);
  }
  [[nodiscard]] Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] static Iterator end() { return {}; }

  [[nodiscard]] bool contains(int variable) const {
    return ((variable < word_bits ? low_ : word(variable / word_bits)) & bit(variable)) != 0;
  }
  [[nodiscard]] bool is_subset_of(const VariableSet& other) const {
    return (low_ & ~other.low_) == 0 && (!high_ || high_is_subset_of(other));
  }
  [[nodiscard]] bool intersects(const VariableSet& other) const {
    return (low_ & other.low_) != 0 || (high_ && high_intersects(other));
  }
  /// The size of the intersection, which is not built.
  [[nodiscard]] int count_shared(const VariableSet& other) const {
    return count_bits(low_ & other.low_) + (high_ ? high_count_shared(other) : 0);
  }

  void flip(int variable) {
    if (variable < word_bits) [[likely]] {
      low_ ^= bit(variable);
    } else {
      flip_high(variable);
    }
  }
  void insert(int variable) {
    if (variable < word_bits) [[likely]] {
      low_ |= bit(variable);
    } else if (!contains(variable)) {
      flip_high(variable);
    }
  }
  void erase(int variable) {
    if (variable < word_bits) [[likely]] {
      low_ &= ~bit(variable);
    } else if (contains(variable)) {
      flip_high(variable);
    }
  }
  [[nodiscard]] VariableSet with(int variable) const {
    VariableSet result = *this;
    result.insert(variable);
    return result;
  }
  [[nodiscard]] VariableSet without(int variable) const {
    VariableSet result = *this;
    result.erase(variable);
    return result;
  }

  VariableSet& operator|=(const VariableSet& other) {
    low_ |= other.low_;
    if (other.high_) [[unlikely]] {
      unite_high(other);
    }
    return *this;
  }
  VariableSet& operator&=(const VariableSet& other) {
    low_ &= other.low_;
    if (high_) [[unlikely]] {
      mask_high(other, 0);
    }
    return *this;
  }
  VariableSet& operator-=(const VariableSet& other) {
    low_ &= ~other.low_;
    if (high_) [[unlikely]] {
      mask_high(other, ~std::uint64_t{0});
    }
    return *this;
  }
  friend VariableSet operator|(VariableSet left, const VariableSet& right) {
    left |= right;
    return left;
  }
  friend VariableSet operator&(VariableSet left, const VariableSet& right) {
    left &= right;
    return left;
  }
  friend VariableSet operator-(VariableSet left, const VariableSet& right) {
    left -= right;
    return left;
  }

  bool operator==(const VariableSet& other) const {
    return low_ == other.low_ &&
           (!is_wide(other) || (high_ && other.high_ && *high_ == *other.high_));
  }
  /// Dictionary order of the sorted members: {0} < {0,1} < {0,2} < {1}.
  std::strong_ordering operator<=>(const VariableSet& other) const {
    if (is_wide(other)) [[unlikely]] {
      return compare_wide(other);
    }
    const std::uint64_t differing = low_ ^ other.low_;
    if (differing == 0) {
      return std::strong_ordering::equal;
    }
    const std::uint64_t lowest = differing & (~differing + 1);
    const bool less = (low_ & lowest) != 0 ? other.low_ > lowest : low_ < lowest;
    return less ? std::strong_ordering::less : std::strong_ordering::greater;
  }

  /// Well mixed, and the same on every run, so sums of hashes can identify families of sets.
  [[nodiscard]] std::uint64_t hash() const { return high_ ? wide_hash() : mix_bits(low_); }

 private:
  static constexpr int word_bits = 64;

  static std::uint64_t bit(int variable) {
    return std::uint64_t{1} << (static_cast<unsigned>(variable) % word_bits);
  }
  static int last_bit(std::uint64_t bits) { return word_bits - 1 - std::countl_zero(bits); }
  // Without a target flag std::popcount is a library call; this stays inline.
  static int count_bits(std::uint64_t bits) {
    bits -= (bits >> 1U) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2U) & 0x3333333333333333U);
    return static_cast<int>((((bits + (bits >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U) >>
                            56U);
  }
  [[nodiscard]] bool is_wide(const VariableSet& other) const { return high_ || other.high_; }
  [[nodiscard]] std::uint64_t word(std::size_t index) const {
    return high_ && index <= high_->size() ? (*high_)[index - 1] : 0;
  }
  [[nodiscard]] int high_count_shared(const VariableSet& other) const;
  [[nodiscard]] bool high_is_subset_of(const VariableSet& other) const;
  [[nodiscard]] bool high_intersects(const VariableSet& other) const;
  [[nodiscard]] std::strong_ordering compare_wide(const VariableSet& other) const;
  [[nodiscard]] std::uint64_t wide_hash() const;
  void copy_high(const VariableSet& other);
  void flip_high(int variable);
  void unite_high(const VariableSet& other);
  void mask_high(const VariableSet& other, std::uint64_t inversion);
  std::vector<std::uint64_t>& grow_high(std::size_t words);
  void trim_high();

  std::uint64_t low_ = 0;
  // Variables from 64 on. Null when there are none, and its last word is never zero.
  std::unique_ptr<std::vector<std::uint64_t>> high_;
};

}  // namespace primejump

template <>
struct std::hash<primejump::VariableSet> {
  std::size_t operator()(const primejump::VariableSet& set) const noexcept { return set.hash(); }
};
