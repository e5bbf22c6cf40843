#pragma once

namespace primejump {

/// The `conditional` section of a config.
struct ConditionalOptions {};

}  // namespace primejump
