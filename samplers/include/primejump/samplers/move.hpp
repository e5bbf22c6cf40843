#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <primejump/graphs/model.hpp>
#include <primejump/samplers/random.hpp>

namespace primejump {

struct Proposal {
  /// One that is outside the space is rejected.
  Model model;
  /// The log of the probability of proposing the way back over that of the way there. Minus
  /// infinity says that there is no way back, and the proposal is rejected.
  double log_hastings = 0;
};

/// A user's Metropolis-Hastings move. The chain scores what it proposes, and accepts or rejects.
struct Move {
  /// For messages and counts.
  std::string name = "custom";
  /// Returns nothing to stay put. It must depend on its arguments alone and be safe to call from
  /// several threads.
  std::function<std::optional<Proposal>(const Model&, Random&)> propose{};
  /// The share of a chain's steps that it takes from the built-in moves.
  double share = 0.1;
};

/// How a user's move fared.
struct MoveCounts {
  std::string name;
  /// Every call, those that stayed put or left the space included.
  std::int64_t proposals = 0;
  /// Those that changed the model.
  std::int64_t accepted = 0;
};

}  // namespace primejump
