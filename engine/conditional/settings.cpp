#include "io/setting_kinds.hpp"

namespace primejump {

std::vector<Setting> conditional_settings(Config& config) {
  ConditionalOptions& options = config.search.conditional;
  return {
      plain("conditional.sets", options.sets),
      plain("conditional.order", options.order),
      plain("conditional.size", options.size),
      plain("conditional.min_cases", options.min_cases),
  };
}

}  // namespace primejump
