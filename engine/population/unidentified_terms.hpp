#pragma once

#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

/// The terms that leave the count of an unobserved cell to the prior. The first joins all the
/// lists. Where impossible cells keep a list out of some group, another joins the remaining lists
/// with the variables of that group. The table must have unobserved cells.
[[nodiscard]] std::vector<VariableSet> unidentified_terms(const Table& table);

}  // namespace primejump
