#include "io/setting_kinds.hpp"

namespace primejump {

std::vector<Setting> parameter_settings(Config& config) {
  return {plain("parameters.baseline", config.parameters.baseline),
          plain("parameters.draws", config.parameters.draws)};
}

}  // namespace primejump
