#include "io/setting_kinds.hpp"

namespace primejump {

std::vector<Setting> parameter_settings(Config& /*config*/) { return {}; }

}  // namespace primejump
