#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace primejump {

[[nodiscard]] bool has_browser();

/// Opens the pages in headless Chromium, and gives what inspect.js finds in each. Any message in
/// the console, which includes a request that the page's policy blocks, fails the test.
[[nodiscard]] nlohmann::json browse(const std::vector<std::string>& pages);

}  // namespace primejump
