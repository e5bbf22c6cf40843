#pragma once

#include <span>

namespace primejump {

/// log I minus its fast-grade value for the model that lacks only the top interaction of a table of
/// three or more binary variables, by quadrature. Good to about 1e-10.
[[nodiscard]] double binary_hole_residual(std::span<const double> table);

}  // namespace primejump
