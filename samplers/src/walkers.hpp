#pragma once

#include <memory>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// Flips edges.
[[nodiscard]] std::unique_ptr<Walker> make_graph_walker(const Target& target);

/// Removes a generator or adds a minimal missing term.
[[nodiscard]] std::unique_ptr<Walker> make_hierarchical_walker(const Target& target);

}  // namespace primejump
