#pragma once

#include <span>

namespace primejump {

/// Throws InputError unless there are `cell_count` cells, all positive and finite.
void check_positive_table(std::span<const double> cells, int cell_count);

}  // namespace primejump
