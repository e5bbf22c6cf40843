#pragma once

#include <string>
#include <string_view>

namespace primejump {

/// The page, carrying a JSON object for its scripts to draw. See page/main.js.
[[nodiscard]] std::string page_with(std::string_view contents);

}  // namespace primejump
