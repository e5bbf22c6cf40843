#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/samplers/move.hpp>

namespace primejump {

/// Counts of proposals up and down a list of models. If their stated ratios are right, each goes
/// down with a known probability, independently of the others.
struct Flow {
  double up = 0;
  double down = 0;
  /// The sum of those probabilities.
  double expected_down = 0;

  Flow& operator+=(const Flow& other);
  [[nodiscard]] double total() const { return up + down; }
  /// Counts this far from what is expected have a probability below twice exp(-surprise).
  [[nodiscard]] double surprise() const;
};

/// Two models, by their places in the list, with a narrow range of Hastings ratios for the way up.
/// A move can have several ways between two models, and each must balance by itself.
struct Way {
  int lower = 0;
  int upper = 0;
  int ratio_bin = 0;

  auto operator<=>(const Way&) const = default;
};

struct WayFlow {
  Way way;
  Flow flow;
  /// A log Hastings ratio that the move stated, for each direction that it took.
  double stated_up = 0;
  double stated_down = 0;
};

struct Traffic {
  /// Sorted by way.
  std::vector<WayFlow> ways;
  std::int64_t proposals = 0;
  /// A model from which one random stream gave different proposals.
  std::optional<int> unreproducible{};
};

/// Draws about `draws` proposals from each model, in parallel. Those that are not in the list are
/// dropped. Throws SettingError if the ways are too many to hold.
[[nodiscard]] Traffic measure_traffic(std::span<const Model> models, const Move& move,
                                      std::int64_t draws, std::uint64_t seed,
                                      const std::stop_token& stop);

}  // namespace primejump
