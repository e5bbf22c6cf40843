#pragma once

#include <string_view>

namespace primejump {

[[nodiscard]] std::string_view version();

}  // namespace primejump
