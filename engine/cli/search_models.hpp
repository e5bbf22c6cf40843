#pragma once

#include "cli/support.hpp"

namespace primejump::cli {

/// A search for another command to build on, whose doubts are told.
[[nodiscard]] inline Result search_models(const Analysis& analysis, const Arguments& arguments,
                                          const std::stop_token& stop) {
  Config config = analysis.config();
  config.parameters.draws = 0;
  config.other_alphas.clear();
  const Analysis models_only(std::move(config), analysis.table());
  Result result = watch<Observer>(
      arguments, stop, [&](const Observer& observer) { return models_only.search(observer); });
  if (!result.converged) {
    tell("warning", result.verdict);
  }
  for (const std::string& warning : result.warnings) {
    tell("warning", warning);
  }
  return result;
}

}  // namespace primejump::cli
