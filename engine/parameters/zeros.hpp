#pragma once

#include <span>
#include <vector>

#include <primejump/parameters/parameter_table.hpp>

#include "loglinear/margins.hpp"
#include "loglinear/product_table.hpp"

// What structural zeros change about parameters.

namespace primejump {

struct ParameterDraws;

/// Factors whose sum is 0 in the possible cells of a margin, and log_impossible or less in others.
[[nodiscard]] std::vector<Factor> log_masks(const Margins& margins, const VariableSet& variables);

/// The possible cells of a margin of any size.
[[nodiscard]] double possible_count(const Margins& margins, const VariableSet& variables);

/// Of a margin that is small enough to list.
[[nodiscard]] bool has_empty_possible_cell(const Margins& margins, const VariableSet& variables);

/// Puts each draw in terms of the identified parameters of its own model.
void keep_identified(ParameterDraws& draws);

/// Whether the other variables have levels at which all four cells of an odds ratio are possible.
[[nodiscard]] bool is_defined(const Contrast& odds_ratio, std::span<const CellPattern> impossible,
                              std::span<const Variable> variables);

}  // namespace primejump
