#include "io/setting_kinds.hpp"

namespace primejump {

std::vector<Setting> conditional_settings(Config& /*config*/) { return {}; }

}  // namespace primejump
