#include "cli/support.hpp"

namespace primejump::cli {

Command prior_command() { return {.name = "prior", .description = ""}; }

}  // namespace primejump::cli
