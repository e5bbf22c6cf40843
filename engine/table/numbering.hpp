#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

/// Numbers distinct keys from 0, in order of first appearance. It is a flat hash table, since
/// std::unordered_map would allocate for every key.
template <typename Key, typename Hash = std::hash<Key>>
class Numbering {
 public:
  explicit Numbering(std::size_t expected_keys = 4) {
    keys_.reserve(expected_keys);
    slots_.assign(std::bit_ceil((2 * expected_keys) + 1), vacant);
  }

  std::uint32_t number(const Key& key) {
    std::uint32_t& slot = find_slot(key);
    if (slot != vacant) {
      return slot;
    }
    const auto next = static_cast<std::uint32_t>(keys_.size());
    slot = next;
    keys_.push_back(key);
    if (2 * keys_.size() > slots_.size()) {
      grow();
    }
    return next;
  }

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

 private:
  static constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t& find_slot(const Key& key) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = mix_bits(Hash{}(key)) & mask;
    while (slots_[slot] != vacant && keys_[slots_[slot]] != key) {
      slot = (slot + 1) & mask;
    }
    return slots_[slot];
  }

  void grow() {
    slots_.assign(4 * slots_.size(), vacant);
    for (std::size_t index = 0; index < keys_.size(); ++index) {
      find_slot(keys_[index]) = static_cast<std::uint32_t>(index);
    }
  }

  std::vector<Key> keys_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace primejump
