#include "cli/support.hpp"

namespace primejump::cli {

Command conditional_command() { return {.name = "conditional", .description = ""}; }

}  // namespace primejump::cli
