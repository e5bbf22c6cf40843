#include "evidence/prior_counts.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/log_math.hpp>

#include "table/cell_numbers.hpp"

namespace primejump {
namespace {

constexpr double least_alpha = 1e-6;
constexpr double most_alpha = 1e9;
// Beside the largest of its block. Products of a few such weights must not underflow.
constexpr double least_weight = 1e-60;
constexpr double most_listed_cells = 1 << 24;

void check_alpha(double alpha) {
  if (std::isnan(alpha) || alpha < least_alpha || alpha > most_alpha) {
    throw SettingError(
        "prior.alpha",
        fmt::format("{} is out of range. Give a number from {:g} to {:g}; 1 is usual.", alpha,
                    least_alpha, most_alpha));
  }
}

void check_block(const PriorTable::Block& block, const Table& table, const VariableSet& taken) {
  if (block.variables.empty() || block.variables.back() >= table.variable_count()) {
    throw SettingError("prior.table",
                       fmt::format("each block needs one or more of the data's {} variables, "
                                   "numbered from 0.",
                                   table.variable_count()));
  }
  const auto refuse = [&](const std::string& problem) {
    throw SettingError("prior.table",
                       fmt::format("the block on {} {}",
                                   format_term(block.variables, table.variable_names()), problem));
  };
  if (block.variables.intersects(taken)) {
    refuse("shares a variable with another. Give one joint table for both.");
  }
  if (const double cells = table.cell_count(block.variables);
      cells != static_cast<double>(block.weights.size())) {
    refuse(fmt::format("has {} weights. Give one for each of its {} cells.", block.weights.size(),
                       cells));
  }
  const double largest = std::ranges::max(block.weights);
  for (const double weight : block.weights) {
    if (!std::isfinite(weight) || weight <= 0) {
      refuse(fmt::format("has the weight {}. Give every cell a positive, finite one.", weight));
    }
    if (std::isfinite(largest) && weight / largest < least_weight) {
      refuse(fmt::format("has weights from {} to {}. Keep them within a factor of {:g}.", weight,
                         largest, 1 / least_weight));
    }
  }
}

std::vector<Factor> factors_of(const PriorTable& shape, const Table& table) {
  std::vector<Factor> factors;
  VariableSet taken;
  for (const PriorTable::Block& block : shape.blocks) {
    check_block(block, table, taken);
    taken |= block.variables;
    // A flat block says nothing, and would only cost its variables the closed forms.
    if (const auto [least, largest] = std::ranges::minmax(block.weights); least < largest) {
      Factor& factor = factors.emplace_back(Factor{block.variables, block.weights});
      for (double& value : factor.values) {
        value /= largest;
      }
    }
  }
  return factors;
}

}  // namespace

PriorCounts::PriorCounts(const Table& table, double alpha, const PriorTable& shape)
    : alpha_(alpha) {
  check_alpha(alpha);
  for (const Variable& variable : table.variables()) {
    margins_.levels.push_back(static_cast<int>(variable.levels.size()));
  }
  std::vector<Factor> factors = factors_of(shape, table);
  if (!table.holes().impossible.empty()) {
    margins_.support = std::make_shared<const Support>(margins_.levels, table.holes().impossible);
    factors.insert(factors.end(), support()->masks().begin(), support()->masks().end());
  }
  std::optional<ProductTable> shares = ProductTable::of(margins_.levels, std::move(factors));
  if (!shares) {
    throw SettingError("prior.table",
                       "its blocks and the structural zeros together join too many variables. "
                       "Give it on fewer.");
  }
  shares_ = std::make_shared<const ProductTable>(std::move(*shares));
  margins_.of = [shares = shares_, alpha](const VariableSet& variables) {
    return shares->margin(variables, alpha);
  };
}

Margins PriorCounts::plus(const Table& table) const {
  Margins sum = margins_;
  sum.of = [&table, shares = shares_, alpha = alpha_](const VariableSet& variables) {
    std::vector<double> cells = table.margin(variables);
    if (variables.intersects(shares->variables())) {
      std::ranges::transform(cells, shares->margin(variables, alpha), cells.begin(), std::plus());
    } else {
      const double share = alpha / static_cast<double>(cells.size());
      std::ranges::for_each(cells, [=](double& cell) { cell += share; });
    }
    return cells;
  };
  return sum;
}

double PriorCounts::log_even_share(const VariableSet& margin) const {
  if (const double share = alpha_ / margins_.cell_count(margin); std::isnormal(share)) {
    return std::log(share);
  }
  double log_share = std::log(alpha_);
  for (const int variable : margin) {
    log_share -= std::log(margins_.levels[variable]);
  }
  return log_share;
}

double PriorCounts::log_rising(const VariableSet& margin, const Table& table) const {
  std::vector<CodedColumn> columns;
  for (const int variable : margin) {
    columns.push_back({table.column(variable), table.variables()[variable].levels.size()});
  }
  const CellNumbers cells = number_cells(columns, table.counts().size(), CellOrder::first_seen);
  std::vector<double> counts = cells.sum(table.counts());
  std::vector<std::size_t> rows(cells.cell_count);
  for (std::size_t row = 0; row < cells.of_row.size(); ++row) {
    rows[cells.of_row[row]] = row;
  }
  std::size_t occupied = 0;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    rows[occupied] = rows[cell];
    counts[occupied] = counts[cell];
    occupied += counts[cell] > 0 ? 1 : 0;
  }
  const double log_even = log_even_share(margin);
  double total = 0;
  for (std::size_t cell = 0;
       const double log_lift : shares_->log_lifts(margin, table, std::span(rows).first(occupied))) {
    const double share = std::exp(log_even + log_lift);
    total += log_gamma(share + counts[cell++]) - log_gamma(share + 1) + log_even + log_lift;
  }
  return total;
}

double PriorCounts::cost_of_rising(const VariableSet& margin, const Table& table) const {
  const auto rows = static_cast<double>(table.counts().size());
  return 1 + (0.001 * rows * (2 + margin.size())) +
         (0.08 * std::min(rows, margins_.cell_count(margin))) +
         (0.005 * shares_->cells_near(margin));
}

double PriorCounts::log_saturated_constant(const VariableSet& margin) const {
  const VariableSet shaped = margin & shaped_variables();
  if (margins_.cell_count(shaped) > most_listed_cells) {
    return std::numeric_limits<double>::infinity();
  }
  const double copies = margins_.cell_count(margin - shaped);
  double sum = 0;
  for (const double cell : margins_.of(shaped)) {
    sum += cell > 0 ? log_gamma(cell / copies) : 0;
  }
  return (copies * sum) - log_gamma(alpha_);
}

}  // namespace primejump
