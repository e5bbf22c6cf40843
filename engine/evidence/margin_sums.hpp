#pragma once

#include <memory>
#include <string>
#include <vector>

#include <primejump/table/table.hpp>

#include "table/counter.hpp"

namespace primejump {

/// A table, and the sums over its margins that Dirichlet-multinomial scores are made of. Safe to
/// use from several threads.
class MarginSums {
 public:
  /// Throws InputError for a variable with a single level.
  explicit MarginSums(Table table);
  MarginSums(const MarginSums&) = delete;
  MarginSums(MarginSums&&) = delete;
  MarginSums& operator=(const MarginSums&) = delete;
  MarginSums& operator=(MarginSums&&) = delete;
  ~MarginSums();

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<int>& levels() const { return levels_; }

  /// The sum over the margin's cells of log Gamma(shape + count) - log Gamma(shape).
  [[nodiscard]] double log_rising(const VariableSet& margin, double log_shape) const;
  /// In the units of Score::cost.
  [[nodiscard]] double cost(const VariableSet& margin) const { return 0.2 + counter_.cost(margin); }

 private:
  struct Workspaces;

  Table table_;
  std::vector<std::string> names_;
  std::vector<int> levels_;
  Counter counter_;
  std::unique_ptr<Workspaces> workspaces_;
};

}  // namespace primejump
