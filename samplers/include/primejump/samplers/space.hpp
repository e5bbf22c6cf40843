#pragma once

namespace primejump {

enum class Space { decomposable, graphical, hierarchical };

}  // namespace primejump
