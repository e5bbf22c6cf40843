#pragma once

#include <vector>

#include <primejump/table/table.hpp>

#include "loglinear/margins.hpp"

namespace primejump {

/// Moves each variable's chosen baseline to the front of its levels.
class Baselines {
 public:
  /// Throws SettingError for an unknown variable or level.
  Baselines(const Table& table, const NamedCell& chosen);

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  /// It refers to the margins, and to this.
  [[nodiscard]] Margins apply(const Margins& margins) const;
  [[nodiscard]] Table apply(const Table& table) const;

 private:
  [[nodiscard]] int moved(int variable, int level) const;

  std::vector<Variable> variables_;
  std::vector<CellPattern> impossible_;
  // By variable, in the table's numbering.
  std::vector<int> baselines_;
};

}  // namespace primejump
