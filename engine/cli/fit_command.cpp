#include "cli/support.hpp"

namespace primejump::cli {

Command fit_command() { return {.name = "fit", .description = ""}; }

}  // namespace primejump::cli
