#include "loglinear/product_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>

#include <primejump/graphs/cover.hpp>

#include "loglinear/margins.hpp"

namespace primejump {
namespace {

using Levels = std::vector<int>;

void multiply(Factor& product, const Factor& factor, const Levels& levels) {
  const std::vector<int> index = margin_index(levels, product.variables, factor.variables);
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    product.values[cell] *= factor.values[index[cell]];
  }
}

Factor constant(const VariableSet& variables, double value, const Levels& levels) {
  return {variables, std::vector(static_cast<std::size_t>(count_cells(levels, variables)), value)};
}

Factor average(const Factor& factor, const VariableSet& kept, const Levels& levels) {
  Factor result = constant(kept, 0, levels);
  const double share =
      static_cast<double>(result.values.size()) / static_cast<double>(factor.values.size());
  const std::vector<int> index = margin_index(levels, factor.variables, kept);
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    result.values[index[cell]] += share * factor.values[cell];
  }
  return result;
}

/// Averages the product over all variables but the kept ones. False if that takes too large a
/// table.
bool eliminate(std::vector<Factor>& factors, const VariableSet& kept, std::span<const int> order,
               const Levels& levels, double most_cells) {
  for (const int variable : order) {
    if (kept.contains(variable)) {
      continue;
    }
    VariableSet joined;
    VariableSet needed = kept;
    for (const Factor& factor : factors) {
      (factor.variables.contains(variable) ? joined : needed) |= factor.variables;
    }
    if (joined.empty()) {
      continue;
    }
    if (count_cells(levels, joined) > most_cells) {
      return false;
    }
    Factor product = constant(joined, 1, levels);
    const auto is_used = [=](const Factor& factor) { return factor.variables.contains(variable); };
    for (const Factor& factor : factors) {
      if (is_used(factor)) {
        multiply(product, factor, levels);
      }
    }
    std::erase_if(factors, is_used);
    factors.push_back(average(product, joined & needed, levels));
  }
  return true;
}

/// Of factors that have no variables left.
double product_of(std::span<const Factor> factors) {
  double product = 1;
  std::ranges::for_each(factors, [&](const Factor& factor) { product *= factor.values.front(); });
  return product;
}

/// From the leaves of the tree up, so that no step needs more than one clique.
std::vector<int> elimination_order(const JunctionTree& tree) {
  std::vector<int> order;
  for (std::size_t index = 0; index < tree.cliques.size(); ++index) {
    const int parent = tree.parents[index];
    for (const int variable :
         tree.cliques[index] - (parent < 0 ? VariableSet() : tree.cliques[parent])) {
      order.push_back(variable);
    }
  }
  return order;
}

}  // namespace

std::optional<ProductTable> ProductTable::of(std::vector<int> levels, std::vector<Factor> factors) {
  ProductTable table;
  table.levels_ = std::move(levels);
  std::vector<VariableSet> scopes;
  for (Factor& factor : factors) {
    table.variables_ |= scopes.emplace_back(factor.variables);
    const auto cells = static_cast<double>(factor.values.size());
    table.most_cells_ += cells;
    Group joined{.variables = factor.variables, .factors = {std::move(factor)}, .cells = cells};
    for (Group& group : table.groups_) {
      if (group.variables.intersects(scopes.back())) {
        joined.variables |= std::exchange(group.variables, {});
        joined.cells += group.cells;
        std::ranges::move(group.factors, std::back_inserter(joined.factors));
      }
    }
    std::erase_if(table.groups_, [](const Group& group) { return group.variables.empty(); });
    table.groups_.push_back(std::move(joined));
  }
  const auto tree = chordal_cover(scopes, table.levels_, table.most_cells_);
  if (!tree) {
    return std::nullopt;
  }
  table.order_ = elimination_order(*tree);
  for (Group& group : table.groups_) {
    std::vector<Factor> rest = group.factors;
    eliminate(rest, {}, table.order_, table.levels_, HUGE_VAL);
    const double mean = product_of(rest);
    if (!std::isnormal(mean)) {
      return std::nullopt;
    }
    table.mean_ *= mean;
    std::ranges::for_each(group.factors.front().values, [=](double& value) { value /= mean; });
  }
  return table;
}

std::vector<Factor> ProductTable::factors_near(const VariableSet& margin) const {
  std::vector<Factor> factors;
  for (const Group& group : groups_) {
    if (group.variables.intersects(margin)) {
      factors.insert(factors.end(), group.factors.begin(), group.factors.end());
    }
  }
  return factors;
}

double ProductTable::cells_near(const VariableSet& margin) const {
  double cells = 0;
  for (const Group& group : groups_) {
    cells += group.variables.intersects(margin) ? group.cells : 0;
  }
  return cells;
}

// With the margin's variables fixed, no step is larger than it was for the total.
double ProductTable::lift_given(const VariableSet& margin, std::span<const int> cell) const {
  std::vector<Factor> factors = factors_near(margin);
  for (Factor& factor : factors) {
    const VariableSet fixed = factor.variables & margin;
    const std::size_t wanted = cell_number(fixed, levels_, [&](int other) { return cell[other]; });
    Factor slice{.variables = factor.variables - fixed, .values = {}};
    for (std::size_t own = 0; const int index : margin_index(levels_, factor.variables, fixed)) {
      if (std::cmp_equal(index, wanted)) {
        slice.values.push_back(factor.values[own]);
      }
      ++own;
    }
    factor = std::move(slice);
  }
  eliminate(factors, {}, order_, levels_, HUGE_VAL);
  return product_of(factors);
}

std::vector<double> ProductTable::margin(const VariableSet& margin, double total) const {
  Factor result = constant(margin, total / count_cells(levels_, margin), levels_);
  if (std::vector<Factor> factors = factors_near(margin);
      eliminate(factors, margin, order_, levels_, most_cells_)) {
    std::ranges::for_each(factors, [&](const Factor& each) { multiply(result, each, levels_); });
    return std::move(result.values);
  }
  std::vector<int> cell(levels_.size());
  for (double& value : result.values) {
    value *= lift_given(margin, cell);
    for (const int variable : margin) {
      if (++cell[variable] < levels_[variable]) {
        break;
      }
      cell[variable] = 0;
    }
  }
  return std::move(result.values);
}

std::vector<double> ProductTable::log_lifts(const VariableSet& margin, const Table& table,
                                            std::span<const std::size_t> rows) const {
  std::vector<Factor> factors = factors_near(margin);
  const bool is_reduced = eliminate(factors, margin, order_, levels_, most_cells_);
  std::vector<double> result(rows.size());
  std::vector<int> cell(levels_.size());
  const VariableSet read = margin & variables_;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    for (const int variable : read) {
      cell[variable] = table.column(variable)[rows[index]];
    }
    if (!is_reduced) {
      result[index] = std::log(lift_given(margin, cell));
      continue;
    }
    for (const Factor& factor : factors) {
      result[index] += std::log(factor.values[cell_number(
          factor.variables, levels_, [&](int variable) { return cell[variable]; })]);
    }
  }
  return result;
}

}  // namespace primejump
