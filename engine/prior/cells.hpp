#pragma once

#include <span>
#include <string>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

/// The most cells that one block of a prior table may have.
inline constexpr double most_block_cells = 1 << 20;

[[nodiscard]] std::vector<int> levels_of(const Table& data);
[[nodiscard]] VariableSet variables_of(const CellPattern& pattern);

// These throw SettingError, with this key, for what the data do not have.

[[nodiscard]] int find_variable(const char* key, const std::string& name, const Table& data);
[[nodiscard]] int find_level(const char* key, const std::string& level, const Variable& variable);
[[nodiscard]] CellPattern find_cell(const char* key, const NamedCell& cell, const Table& data);
/// Also refuses a baseline level, which has no parameter.
[[nodiscard]] CellPattern find_parameter(const char* key, const NamedCell& cell, const Table& data);

/// "smoke=1, phys=0"
[[nodiscard]] std::string format_cell(const CellPattern& pattern, const Table& data);

/// The levels in one cell of a margin, whose lowest-numbered variable changes fastest.
[[nodiscard]] CellPattern pattern_of(int cell, const VariableSet& margin,
                                     std::span<const int> levels);
/// The inverse. Variables that the pattern leaves out are at their baseline.
[[nodiscard]] int cell_of(const CellPattern& pattern, const VariableSet& margin,
                          std::span<const int> levels);
/// The cells of a margin that match a pattern on some of its variables, in order.
[[nodiscard]] std::vector<int> matching_cells(const CellPattern& pattern, const VariableSet& margin,
                                              std::span<const int> levels);

/// Each parameter of a generating class but the intercept, by order and then by term.
[[nodiscard]] std::vector<CellPattern> parameters_of(std::span<const VariableSet> generators,
                                                     std::span<const int> levels);

/// A cell, and the sign that its logarithm has in a parameter.
struct Corner {
  CellPattern cell;
  int sign = 1;
};
/// The cells in which each of a parameter's variables has its level or the baseline.
[[nodiscard]] std::vector<Corner> corners_of(const CellPattern& parameter);

/// The set with every link that can be reached from it through shared variables.
[[nodiscard]] VariableSet closure_of(VariableSet variables, std::span<const VariableSet> links);
/// The variables of each of the data's structural zeros.
[[nodiscard]] std::vector<VariableSet> zero_links(const Table& data);

}  // namespace primejump
