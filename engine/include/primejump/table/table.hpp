#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

struct Variable {
  std::string name;
  /// The first is the baseline.
  std::vector<std::string> levels;

  bool operator==(const Variable&) const = default;
};

/// The cells in which some variables have given levels, by name.
using NamedCell = std::map<std::string, std::string>;
/// The same by number.
using CellPattern = std::map<int, int>;

/// What keeps a table from being a complete count of every cell.
struct Holes {
  static constexpr std::uint16_t missing = 0xFFFF;

  /// Cells that cannot occur.
  std::vector<CellPattern> impossible{};
  /// Cells that exist but were not counted.
  std::optional<CellPattern> unobserved{};
  /// The distinct rows that have a missing value, by variable, and the cases of each. A table's
  /// cells, margins and total leave them out.
  std::vector<std::vector<std::uint16_t>> gappy_columns{};
  std::vector<double> gappy_counts{};

  [[nodiscard]] bool has_gaps() const { return !gappy_counts.empty(); }
  /// Whether some cases are unseen or only partly seen.
  [[nodiscard]] bool hides_cases() const { return has_gaps() || unobserved.has_value(); }
};

/// How a file became a table.
struct Reading {
  std::string file{};
  /// Such as "comma-separated, one row per cell".
  std::string layout{};
  /// Empty when a row is a case.
  std::string count_column{};
  std::int64_t rows_read = 0;
  std::int64_t rows_dropped = 0;
  /// A sentence for each thing that was set aside, merged or dropped.
  std::vector<std::string> notes{};
};

/// A contingency table, held as its occupied cells.
class Table {
 public:
  /// An index into Variable::levels.
  using Level = std::uint16_t;

  static constexpr std::size_t max_variables = 20'000;
  static constexpr std::size_t max_levels = 10'000;
  static constexpr double max_total = 1e12;
  /// The largest margin that margin() lists; past it, it throws std::length_error.
  static constexpr double max_margin_cells = 1U << 31U;

  /// `columns[v][row]` is the level of variable v in a row that stands for `counts[row]` cases.
  /// Rows may repeat and come in any order. Throws InputError.
  Table(std::vector<Variable> variables, std::vector<std::vector<Level>> columns,
        std::vector<double> counts, Reading reading = {}, Holes holes = {});

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] int variable_count() const { return static_cast<int>(variables_.size()); }
  [[nodiscard]] std::vector<std::string> variable_names() const;
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] const Holes& holes() const { return holes_; }
  /// The number of complete cases.
  [[nodiscard]] double total() const { return total_; }
  /// The count in each occupied cell. Cells are sorted by level, the first variable slowest.
  [[nodiscard]] std::span<const double> counts() const { return counts_; }
  /// The variable's level in each occupied cell.
  [[nodiscard]] std::span<const Level> column(int variable) const { return columns_[variable]; }

  /// The number of cells of a margin, empty ones included. It can exceed any integer type.
  [[nodiscard]] double cell_count(const VariableSet& margin) const;
  /// Every cell of a margin; the level of its lowest-numbered variable changes fastest.
  [[nodiscard]] std::vector<double> margin(const VariableSet& margin) const;
  /// The positive counts of a margin of any size, in an order that depends on the table alone.
  [[nodiscard]] std::vector<double> occupied_margin(const VariableSet& margin) const;

 private:
  void check_variables() const;
  void merge_rows();

  std::vector<Variable> variables_;
  std::vector<std::vector<Level>> columns_;
  std::vector<double> counts_;
  double total_ = 0;
  Reading reading_;
  Holes holes_;
};

}  // namespace primejump
