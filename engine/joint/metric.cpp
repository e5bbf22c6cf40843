#include "joint/metric.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "numerics/cholesky.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

// Of the total. Uneven weights only sharpen the proposals, and more uneven ones would let rounding
// swamp the factors.
constexpr double least_weight = 1e-7;

/// Which columns of a semidefinite matrix those before them do not account for.
std::vector<bool> independent_columns(std::vector<double> matrix, std::size_t size) {
  constexpr double rounding = 1e-12;
  const double least_pivot = rounding * matrix.front();
  std::vector<bool> kept(size);
  for (std::size_t column = 0; column < size; ++column) {
    const auto pivots = std::span(matrix).subspan(column * size, size);
    kept[column] = pivots[column] > least_pivot;
    for (std::size_t later = column + 1; kept[column] && later < size; ++later) {
      const double multiple = pivots[later] / pivots[column];
      for (std::size_t row = later; row < size; ++row) {
        matrix[(later * size) + row] -= multiple * pivots[row];
      }
    }
  }
  return kept;
}

}  // namespace

Metric::Metric(const Grid& grid, CellValues weights)
    : grid_(&grid), weights_(std::move(weights)), is_binary_(std::ranges::max(grid.shape()) == 2) {
  const double least = least_weight * std::reduce(weights_.begin(), weights_.end());
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    if (weights_[cell] > 0) {
      weights_[cell] = std::max(weights_[cell], least);
    } else {
      impossible_.push_back(cell);
    }
  }
  moments_.assign(weights_.begin(), weights_.begin() + grid.cell_count());
  cells_to_moments(moments_, grid.shape());
}

int Metric::join(int first, int second) const {
  if (is_binary_) {
    return first | second;
  }
  int cell = 0;
  for (int stride = 1; const int levels : grid_->shape()) {
    const int left = first % levels;
    const int right = second % levels;
    if (left != right && left > 0 && right > 0) {
      return -1;
    }
    cell += stride * std::max(left, right);
    first /= levels;
    second /= levels;
    stride *= levels;
  }
  return cell;
}

void Metric::list_parameters(std::span<const VariableSet> terms,
                             std::vector<int>& parameters) const {
  std::vector<bool> is_listed(grid_->cell_count());
  std::ranges::for_each(parameters, [&](int cell) { is_listed[cell] = true; });
  const auto first_new = std::ssize(parameters);
  std::vector<int> cells;
  for (const VariableSet& term : terms) {
    grid_->list_margin_cells(term, cells);
    for (const int cell : cells) {
      if (!is_listed[cell]) {
        is_listed[cell] = true;
        parameters.push_back(cell);
      }
    }
  }
  std::sort(parameters.begin() + first_new, parameters.end());
}

void Metric::fill_products(std::span<const int> parameters, std::vector<double>& matrix) const {
  const std::size_t size = parameters.size();
  matrix.resize(size * size);
  for (std::size_t column = 0; column < size; ++column) {
    for (std::size_t row = column; row < size; ++row) {
      const int cell = join(parameters[column], parameters[row]);
      matrix[(column * size) + row] = cell < 0 ? 0 : moments_[cell];
    }
  }
}

std::optional<std::size_t> Metric::factor(std::vector<int>& parameters, std::size_t leading,
                                          std::vector<double>& factor) const {
  fill_products(parameters, factor);
  if (!impossible_.empty()) {
    const std::vector<bool> kept = independent_columns(factor, parameters.size());
    leading = std::count(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(leading), true);
    std::erase_if(parameters, [&](const int& cell) { return !kept[&cell - parameters.data()]; });
    fill_products(parameters, factor);
  }
  return factor_cholesky(factor, static_cast<int>(parameters.size())) ? std::optional(leading)
                                                                      : std::nullopt;
}

double Metric::spread(std::span<const int> parameters, std::span<const double> coefficients,
                      std::span<double> table) const {
  std::ranges::fill(table, 0.0);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    table[parameters[index]] = coefficients[index];
  }
  parameters_to_cells(table.first(grid_->cell_count()), grid_->shape());
  std::ranges::for_each(impossible_, [&](int cell) { table[cell] = 0; });
  const auto [least, most] = std::ranges::minmax(table);
  return std::max(-least, most);
}

}  // namespace primejump
