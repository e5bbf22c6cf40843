#pragma once

#include <memory>

#include <primejump/evidence/prior_table.hpp>
#include <primejump/table/table.hpp>

#include "loglinear/margins.hpp"
#include "loglinear/product_table.hpp"
#include "loglinear/support.hpp"

namespace primejump {

/// The prior table of an analysis, which is 0 in the impossible cells. Safe to use from several
/// threads.
class PriorCounts {
 public:
  /// Throws InputError if alpha, the shape or the table's structural zeros are not valid.
  PriorCounts(const Table& table, double alpha, const PriorTable& shape = {});

  [[nodiscard]] double alpha() const { return alpha_; }
  /// They can be copied, and outlive this.
  [[nodiscard]] const Margins& margins() const { return margins_; }
  /// The margins of the prior table plus the data. The table must outlive them.
  [[nodiscard]] Margins plus(const Table& table) const;

  /// Null if every cell is possible.
  [[nodiscard]] const Support* support() const { return margins_.support.get(); }
  /// All other variables are uniform, and independent of the rest.
  [[nodiscard]] const VariableSet& shaped_variables() const { return shares_->variables(); }
  [[nodiscard]] bool is_uniform_on(const VariableSet& variables) const {
    return !variables.intersects(shaped_variables());
  }

  /// The log of a cell of a uniform margin, which can underflow.
  [[nodiscard]] double log_even_share(const VariableSet& margin) const;
  /// The sum over the cells of a margin of any size of log Gamma(prior + count) - log Gamma(prior).
  [[nodiscard]] double log_rising(const VariableSet& margin, const Table& table) const;
  /// In the units of Score::cost.
  [[nodiscard]] double cost_of_rising(const VariableSet& margin, const Table& table) const;
  /// log I of the saturated model of a margin, or infinity if its cells are too many to go through.
  [[nodiscard]] double log_saturated_constant(const VariableSet& margin) const;

 private:
  double alpha_;
  std::shared_ptr<const ProductTable> shares_;
  Margins margins_;
};

}  // namespace primejump
