#include "joint/directions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "numerics/cholesky.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

// Of the total. Uneven weights only sharpen the proposals, and more uneven ones would let rounding
// swamp the factors.
constexpr double least_weight = 1e-7;
// What an entry of a cache takes beside its tables.
constexpr std::size_t entry_bytes = 200;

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

std::size_t Metric::factor(std::vector<int>& parameters, std::size_t leading,
                           std::vector<double>& factor) const {
  fill_products(parameters, factor);
  if (!impossible_.empty()) {
    const std::vector<bool> kept = independent_columns(factor, parameters.size());
    leading = std::count(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(leading), true);
    std::erase_if(parameters, [&](const int& cell) { return !kept[&cell - parameters.data()]; });
    fill_products(parameters, factor);
  }
  if (!factor_cholesky(factor, static_cast<int>(parameters.size()))) {
    throw std::runtime_error("rounding swamps the joint sampler's proposals");
  }
  return leading;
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

void Directions::trim() {
  if (bytes_ > most_bytes_) {
    jumps_.clear();
    leaps_.clear();
    layouts_.clear();
    indices_.clear();
    bytes_ = 0;
  }
}

Directions::Jump Directions::make_jump(const Model& smaller, std::span<const VariableSet> added) {
  parameters_.clear();
  metric_->list_parameters(smaller.generators(), parameters_);
  std::size_t first_new = parameters_.size();
  metric_->list_parameters(added, parameters_);
  bytes_ += entry_bytes;
  if (parameters_.size() > most_parameters) {
    return {.is_oversized = true};
  }
  first_new = metric_->factor(parameters_, first_new, factor_);
  const std::size_t size = parameters_.size();
  const std::size_t length = metric_->weights().size();
  Jump jump{.tables = CellValues((size - first_new) * length)};
  for (std::size_t index = first_new; index < size; ++index) {
    coefficients_.assign(size, 0);
    coefficients_[index] = 1;
    solve_upper(factor_, coefficients_);
    jump.log_jacobian += std::log(coefficients_[index]);
    jump.reaches.push_back(
        metric_->spread(parameters_, coefficients_,
                        std::span(jump.tables).subspan((index - first_new) * length, length)));
  }
  bytes_ += sizeof(double) * jump.tables.size();
  return jump;
}

const Directions::Jump& Directions::jump(Walker& walker, int edit) {
  const bool removes = walker.removes(edit);
  const std::uint64_t other = walker.key_after(edit);
  const std::uint64_t key =
      removes ? mix_bits(other) ^ walker.key() : mix_bits(walker.key()) ^ other;
  if (const auto found = jumps_.find(key); found != jumps_.end()) {
    return found->second;
  }
  trim();
  const Change change = walker.change(edit);
  return jumps_[key] = make_jump(removes ? walker.model_after(edit) : walker.model(), change.terms);
}

const Directions::Leap& Directions::leap(const Walker& walker, std::uint64_t key,
                                         const std::function<const Walker&()>& destination) {
  key ^= mix_bits(walker.key());
  if (const auto found = leaps_.find(key); found != leaps_.end()) {
    return found->second;
  }
  trim();
  const Model from = walker.model();
  const Model to = destination().model();
  std::vector<VariableSet> overlaps;
  for (const VariableSet& first : from.generators()) {
    for (const VariableSet& second : to.generators()) {
      overlaps.push_back(first & second);
    }
  }
  const Model shared(from.variable_count(), std::move(overlaps));
  return leaps_[key] = {.down = make_jump(shared, from.generators()),
                        .up = make_jump(shared, to.generators())};
}

Directions::Layout& Directions::find_layout(const Walker& walker) {
  if (const auto found = layouts_.find(walker.key()); found != layouts_.end()) {
    return found->second;
  }
  trim();
  Layout& made = layouts_[walker.key()] = {.generators = walker.model().generators()};
  bytes_ += entry_bytes + (sizeof(VariableSet) * made.generators.size());
  return made;
}

const Directions::Layout& Directions::with_factor(const Walker& walker) {
  Layout& layout = find_layout(walker);
  if (layout.parameters.empty()) {
    metric_->list_parameters(layout.generators, layout.parameters);
    if (layout.parameters.size() <= most_parameters) {
      metric_->factor(layout.parameters, 0, layout.factor);
    }
    bytes_ += sizeof(double) * (layout.parameters.size() + layout.factor.size());
  }
  return layout;
}

const std::vector<int>& Directions::margin_index(const VariableSet& margin) {
  std::vector<int>& index = indices_[margin];
  if (index.empty()) {
    metric_->grid().index_margin(margin, index);
    bytes_ += entry_bytes + (sizeof(int) * index.size());
  }
  return index;
}

}  // namespace primejump
