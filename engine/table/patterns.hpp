#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

inline constexpr const char* impossible_key = "data.structural_zeros";
inline constexpr const char* unobserved_key = "data.unobserved";

/// The level of each variable in a row, or Holes::missing.
using RowLevels = std::function<Table::Level(int variable)>;

/// Whether every way to fill a row's gaps matches one of the patterns. Throws SettingError if they
/// are too tangled to tell.
[[nodiscard]] bool covers(std::span<const CellPattern> patterns,
                          std::span<const Variable> variables, const RowLevels& row);

/// The cells in which no case can have been seen.
class BarredCells {
 public:
  /// The variables must outlive this.
  BarredCells(const Holes& holes, std::span<const Variable> variables);

  [[nodiscard]] bool contain(const RowLevels& row) const {
    return covers(patterns_, variables_, row);
  }
  /// For a row that they contain: "an impossible cell ({Age: Child} in data.structural_zeros)".
  [[nodiscard]] std::string describe(const RowLevels& row) const;

 private:
  // The impossible ones come first.
  std::vector<CellPattern> patterns_;
  std::size_t impossible_count_;
  std::span<const Variable> variables_;
};

/// "{Class: Crew, Age: Child}"
[[nodiscard]] std::string format_pattern(const CellPattern& pattern,
                                         std::span<const Variable> variables);

/// Throws SettingError for a pattern that names no cell. Sorts the impossible ones, and removes
/// those that another includes.
void normalise_patterns(Holes& holes, std::span<const Variable> variables);

/// Throws SettingError if the impossible cells leave none to the table, to one of its levels or to
/// the unobserved pattern.
void check_cells_remain(const Holes& holes, std::span<const Variable> variables);

}  // namespace primejump
