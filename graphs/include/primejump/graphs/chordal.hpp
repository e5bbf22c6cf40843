#pragma once

#include <primejump/graphs/graph.hpp>

namespace primejump {

[[nodiscard]] bool is_chordal(const Graph& graph);

/// Whether a chordal graph is still chordal once this edge is added or removed.
[[nodiscard]] bool flip_keeps_chordal(const Graph& graph, int first, int second);

}  // namespace primejump
