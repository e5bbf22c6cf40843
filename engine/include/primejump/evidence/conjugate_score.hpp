#pragma once

#include <cstddef>
#include <memory>

#include <primejump/evidence/prior_table.hpp>
#include <primejump/samplers/score.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

struct ConjugateOptions {
  /// The total weight of the prior table.
  double alpha = 1.0;
  /// How that weight is spread; evenly by default.
  PriorTable prior_table{};
  /// A prime component that is not saturated is too large to score if both its joint table and
  /// the cliques of its chordal cover have more cells than this.
  int max_cells = 1 << 17;
  /// The most that its threads may keep of margins, between them.
  std::size_t cache_bytes = std::size_t{1} << 27U;
};

/// Evidence under the conjugate prior of Liu and Massam: exact for saturated components and
/// fast-grade for the rest. A search verifies it afterwards. It respects the table's structural
/// zeros, and keeps its own copy of the table. Throws SettingError.
[[nodiscard]] std::shared_ptr<const Score> conjugate_score(const Table& table,
                                                           const ConjugateOptions& options = {});

}  // namespace primejump
