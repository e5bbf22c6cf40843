#pragma once

#include <cstddef>
#include <cstdint>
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
        std::vector<double> counts, Reading reading = {});

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] int variable_count() const { return static_cast<int>(variables_.size()); }
  [[nodiscard]] std::vector<std::string> variable_names() const;
  [[nodiscard]] const Reading& reading() const { return reading_; }
  /// The number of cases.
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
};

}  // namespace primejump
