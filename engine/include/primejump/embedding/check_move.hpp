#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/samplers/move.hpp>
#include <primejump/search/search.hpp>

namespace primejump {

struct MoveFault {
  enum class Kind {
    /// The stated Hastings ratio is not the one that the proposals have.
    wrong_ratio,
    /// It proposes a model from which it never proposes the way back.
    irreversible,
    /// The same model and random stream gave different proposals.
    not_reproducible,
    /// It never proposed another model of the space.
    never_moves,
    /// The draws were too few to tell.
    inconclusive,
  };

  Kind kind = Kind::wrong_ratio;
  /// What is wrong, with an example and a remedy.
  std::string message;
  /// The example, for the first three kinds. `to` is set for the first two.
  Model from{};
  Model to{};
  /// For a wrong ratio: what the move stated for the example, and what the counts showed.
  double stated_log_hastings = 0;
  double observed_log_hastings = 0;
};

struct MoveCheck {
  /// At most one of each kind.
  std::vector<MoveFault> faults;
  std::int64_t models = 0;
  std::int64_t proposals = 0;
  /// The share of the proposals that were another model of the space.
  double moving_share = 0;
  /// Into how many classes the move divides the space. With 1, it needs no other move to reach
  /// every model.
  std::int64_t classes = 0;

  [[nodiscard]] bool passed() const { return faults.empty(); }
  /// The verdict and every fault, as text.
  [[nodiscard]] std::string summary() const;
};

struct MoveCheckOptions {
  /// From each model, on average. Unset: a million over all the models, but at least 1,000 each.
  std::optional<std::int64_t> draws{};
  std::uint64_t seed = 1;
  /// 0 uses every core. The result does not depend on it.
  int threads = 0;
  /// A request makes the check inconclusive.
  std::stop_token stop{};
};

/// Draws proposals from every model of the problem's space, and tests that each way is taken as
/// often, beside the way back, as the move's Hastings ratio says. That is detailed balance under
/// every score, prior and temperature. A correct move is accused in under one check in a million.
/// Throws SettingError for a space of more than 40,000 models, and what the move throws.
[[nodiscard]] MoveCheck check_move(const Problem& problem, const Move& move,
                                   const MoveCheckOptions& options = {});

}  // namespace primejump
