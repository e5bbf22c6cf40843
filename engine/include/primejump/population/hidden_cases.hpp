#pragma once

#include <memory>
#include <vector>

#include <primejump/samplers/snapshots.hpp>

namespace primejump {

/// One posterior draw of a model and of what the table does not show.
struct HiddenDraw {
  /// The joint sampler's values are the log probabilities of all cells, the first variable changing
  /// fastest. The collapsed sampler's are the levels that fill the gaps.
  std::shared_ptr<const Snapshot> snapshot;
  int chain = 0;
  double weight = 1;
};

/// What a search leaves of a table with missing values or unobserved cells.
struct HiddenCases {
  double missing_values = 0;
  double incomplete_cases = 0;
  /// In order of chain, and then of time. A stop can leave none.
  std::vector<HiddenDraw> draws{};
};

}  // namespace primejump
