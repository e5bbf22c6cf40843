#pragma once

#include <primejump/prior/prior_used.hpp>

#include "io/json_document.hpp"

namespace primejump {

[[nodiscard]] inline Json prior_json(const PriorUsed& prior, Names names) {
  Json sources = Json::array();
  for (const PriorUsed::Source& source : prior.sources) {
    sources.push_back({{"setting", source.setting},
                       {"terms", generators_json(source.terms, names)},
                       {"file", or_null(source.file)}});
  }
  return {{"alpha", prior.alpha}, {"description", prior.describe(names)}, {"sources", sources}};
}

}  // namespace primejump
