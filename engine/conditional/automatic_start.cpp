#include "conditional/automatic_start.hpp"

#include "conditional/division.hpp"

namespace primejump {

bool favours_conditional_start(const Score& score, const ModelSpace& space,
                               const ConditionalOptions& options) {
  constexpr double least_cells = 2000;
  constexpr double least_cases_per_cell = 0.25;
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  if (conjugate == nullptr || space.kind() != Space::hierarchical) {
    return false;
  }
  const Table& table = conjugate->table();
  const double cells = table.cell_count(VariableSet::first(table.variable_count()));
  if (cells < least_cells || cells > conjugate->max_cells() ||
      table.total() < least_cases_per_cell * cells) {
    return false;
  }
  try {
    check_divisible(score, options);
  } catch (const SettingError&) {
    // Nobody asked for this start, so a table that it does not suit is no error.
    return false;
  }
  return true;
}

}  // namespace primejump
