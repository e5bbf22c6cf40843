#pragma once

#include <string>
#include <string_view>

namespace primejump::cli {

/// Writes "<kind>: <message>" to standard error, safely whatever the message quotes.
void tell(std::string_view kind, const std::string& message);

}  // namespace primejump::cli
