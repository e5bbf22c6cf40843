#pragma once

#include <stop_token>
#include <vector>

#include "loglinear/design.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

/// The member of a design's family that has a table's margins.
struct TableFit {
  /// The intercept comes first, and may be anything.
  std::vector<double> parameters;
  /// As in Fit. Empty unless Newton's method found it.
  std::vector<double> statistics{};
  std::vector<double> factor{};
  bool converged = true;
};

/// By Newton's method, or by proportional fitting where that is too dear or fails. Throws
/// InputError if the design is too wide for both.
[[nodiscard]] TableFit fit_table(const Design& design, const Margins& margins,
                                 const std::stop_token& stop);

/// In rough microseconds; infinite if it would throw.
[[nodiscard]] double fit_table_cost(const Design& design, const Margins& margins);

/// Proportional fitting from these parameters, for a limited time. Whether it converged.
bool fit_proportionally(const Design& design, const Margins& margins,
                        std::vector<double>& parameters, const std::stop_token& stop);

/// `scale` times a table, with `total` more spread evenly. It refers to the table.
[[nodiscard]] Margins smoothed_margins(const Margins& margins, double total, double scale = 1);

}  // namespace primejump
