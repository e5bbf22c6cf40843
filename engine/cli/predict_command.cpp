#include "cli/support.hpp"

namespace primejump::cli {

Command predict_command() { return {.name = "predict", .description = ""}; }

}  // namespace primejump::cli
