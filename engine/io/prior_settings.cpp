#include "io/setting_kinds.hpp"

namespace primejump {
namespace {

// A key that is accepted only where it asks for nothing.
Setting unsupported(const char* key) {
  return {.key = key, .read = [](const Field& field) {
            if (!field.is_empty() && !field.is_false()) {
              field.fail("this setting is not supported in this version. Remove it.");
            }
          }};
}

}  // namespace

std::vector<Setting> prior_settings(Config& config) {
  return {
      plain("prior.alpha", config.conjugate.alpha),
      unsupported("prior.table"),
      plain("prior.models", config.problem.prior),
  };
}

}  // namespace primejump
