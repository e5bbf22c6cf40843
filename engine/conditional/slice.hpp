#pragma once

#include <memory>
#include <vector>

#include "conditional/division.hpp"
#include "prior/cells.hpp"

namespace primejump {

/// The table's occupied cells in which the variables have these levels.
[[nodiscard]] std::vector<std::size_t> rows_within(const Table& table, const CellPattern& fixed);

/// The strata of a set that have cases, sorted by level, and as yet unsearched.
[[nodiscard]] std::vector<Stratum> list_strata(const Division& division, const VariableSet& set);

/// What is left of the impossible cells once some variables are fixed.
[[nodiscard]] std::vector<CellPattern> impossible_within(const Table& table,
                                                         const CellPattern& fixed);

/// One stratum as a table of its own. It keeps the variables that vary there, in their order, and
/// the levels that are possible there.
class Slice {
 public:
  /// The stratum must have cases.
  Slice(const Division& division, CellPattern fixed);

  [[nodiscard]] const VariableSet& kept() const { return kept_; }
  [[nodiscard]] VariableSet constant() const;

  /// Its prior is the slice of the prior table. Some variable must be kept.
  [[nodiscard]] std::shared_ptr<const Score> score() const;
  /// Only the settled ones of the required terms bind a stratum.
  [[nodiscard]] ModelSpace space() const;

  /// The conditional structure of a model of the whole table, in the slice's numbering.
  [[nodiscard]] Model restrict(const Model& whole) const;
  /// Terms in the slice's numbering, in that of the whole table.
  [[nodiscard]] Structure widen(const Structure& terms) const;

 private:
  [[nodiscard]] VariableSet narrow(const VariableSet& variables) const;
  void number_levels();
  [[nodiscard]] Table table() const;
  [[nodiscard]] PriorTable prior_table() const;

  const Division* division_;
  CellPattern fixed_;
  std::vector<std::size_t> rows_;
  VariableSet kept_;
  // By variable of the whole table, or -1.
  std::vector<int> numbers_;
  std::vector<CellPattern> impossible_;
  // By variable and level of the whole table: the level in the slice, or -1.
  std::vector<std::vector<int>> level_numbers_;
};

}  // namespace primejump
