#pragma once

#include <string>
#include <string_view>

namespace primejump {

/// One line of text, shortened and escaped to stand between the quotes of a Graphviz label.
[[nodiscard]] std::string dot_label(std::string_view name);

}  // namespace primejump
