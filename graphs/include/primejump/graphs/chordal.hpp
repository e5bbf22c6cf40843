#pragma once

#include <primejump/graphs/graph.hpp>

namespace primejump {

[[nodiscard]] bool is_chordal(const Graph& graph);

}  // namespace primejump
