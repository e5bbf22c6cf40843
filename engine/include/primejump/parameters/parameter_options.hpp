#pragma once

namespace primejump {

/// The `parameters` section of a config.
struct ParameterOptions {};

}  // namespace primejump
