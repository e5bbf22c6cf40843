#pragma once

#include <optional>

#include <primejump/table/table.hpp>

namespace primejump {

/// The `parameters` section of a config.
struct ParameterOptions {
  /// The level against which each variable's others are measured. By default, its first.
  NamedCell baseline{};
  /// Unset: chosen from their cost. 0 turns model averaging off.
  std::optional<int> draws{};
};

}  // namespace primejump
