#include <primejump/version.hpp>

namespace primejump {

std::string_view version() { return PRIMEJUMP_VERSION; }

}  // namespace primejump
