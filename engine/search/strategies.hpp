#pragma once

#include "search/assessor.hpp"

namespace primejump {

/// How a search ended.
struct Outcome {
  Findings findings;
  StopReason stop_reason = StopReason::tolerance;
  /// Those that the search itself knows.
  Diagnostics diagnostics{};
  double search_seconds = 0;
  /// In the units of Score::cost.
  double cost = 0;
  std::vector<Improvement> improvements{};
};

/// `scorable` stands in if a stop comes before any model is scored.
[[nodiscard]] Outcome run_enumeration(std::vector<Model> models, const Model& scorable,
                                      const SearchOptions& options, Assessor& assessor,
                                      Supervisor& supervisor);

[[nodiscard]] Outcome run_sampler(const Model& start, const SearchOptions& options,
                                  Assessor& assessor, Supervisor& supervisor);

}  // namespace primejump
