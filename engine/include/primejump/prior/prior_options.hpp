#pragma once

namespace primejump {

/// The `prior` section of a config, but for alpha and the models' prior.
struct PriorOptions {};

}  // namespace primejump
