#pragma once

#include <primejump/benchmark/benchmark.hpp>

#include "io/field.hpp"

namespace primejump {

/// The edge probabilities in the JSON file that the field names: a result.json, or any file with
/// its `edges`. Throws InputError unless they are for this table and space.
[[nodiscard]] Reference read_reference(const Field& field, const Analysis& analysis);

}  // namespace primejump
