#pragma once

namespace primejump {

/// How the conclusions of a search depend on alpha.
struct Sensitivity {};

}  // namespace primejump
