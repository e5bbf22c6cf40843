#pragma once

#include <algorithm>
#include <cstddef>

namespace primejump {

/// How the memory setting is divided, in bytes.
struct MemoryShares {
  explicit MemoryShares(int megabytes)
      : scores((static_cast<std::size_t>(std::max(megabytes, 0)) << 20U) / 4),
        chains(scores),
        margins(scores / 2),
        draws(scores + margins) {}

  /// The scores of components, which all threads share.
  std::size_t scores;
  /// What the chains remember for themselves.
  std::size_t chains;
  /// The margins behind the threads' fits.
  std::size_t margins;
  /// The traces, and the copies of their models that estimates are made from.
  std::size_t draws;
};

}  // namespace primejump
