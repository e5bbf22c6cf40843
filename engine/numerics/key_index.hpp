#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace primejump {

/// Numbers for keys that are already well mixed. It is refilled for every fit, so it keeps its
/// memory.
class KeyIndex {
 public:
  static constexpr int absent = -1;

  /// Empties it, and sizes it for about as many keys as it held.
  void clear() {
    std::size_t size = least_size;
    while (size < 3 * count_) {
      size *= 2;
    }
    slots_.assign(size, {});
    count_ = 0;
  }

  [[nodiscard]] int find(std::uint64_t key) const { return slots_[place(key)].number; }

  /// The key must be new.
  void insert(std::uint64_t key, int number) {
    if (2 * ++count_ > slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.number != absent) {
          slots_[place(slot.key)] = slot;
        }
      }
    }
    slots_[place(key)] = {.key = key, .number = number};
  }

 private:
  static constexpr std::size_t least_size = 128;

  struct Slot {
    std::uint64_t key = 0;
    int number = absent;
  };

  [[nodiscard]] std::size_t place(std::uint64_t key) const {
    std::size_t slot = (key >> 32U) & (slots_.size() - 1);
    while (slots_[slot].number != absent && slots_[slot].key != key) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(least_size);
  std::size_t count_ = 0;
};

}  // namespace primejump
