#include "loglinear/table_moments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>

#include "loglinear/support.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {

void TableMoments::prepare(const Design& design) {
  grid_.assign(design.variables(), design.levels());
  is_binary_ = grid_.cell_count() == 1 << grid_.shape().size();
  shifts_.assign(1, 0);
  bit_strides_.clear();
  for (int stride = 1; const int levels : grid_.shape()) {
    for (int bit = 1; bit < levels; bit *= 2) {
      bit_strides_.push_back(bit * stride);
    }
    shifts_.push_back(static_cast<int>(bit_strides_.size()));
    stride *= levels;
  }
  statistics_.assign(1, {});
  for (const Design::Parameter& parameter : design.parameters().subspan(1)) {
    statistics_.push_back(extended(statistics_[parameter.parent], parameter.last));
  }
  sums_.resize(grid_.cell_count());
  impossible_.clear();
}

void TableMoments::rule_out(const Support& support) {
  impossible_ = support.impossible_cells(grid_.variables());
}

TableMoments::Packed TableMoments::extended(Packed packed, AtLevel setting) const {
  const int local = grid_.position(setting.variable);
  const std::uint64_t lowest = std::uint64_t{1} << shifts_[local];
  return {.cell = packed.cell + (setting.level * bit_strides_[shifts_[local]]),
          .levels = packed.levels + (setting.level * lowest),
          .fields = packed.fields + (std::uint64_t{1} << shifts_[local + 1]) - lowest};
}

TableMoments::Packed TableMoments::pack(const Pattern& pattern) const {
  Packed packed;
  for (const AtLevel setting : pattern) {
    packed = extended(packed, setting);
  }
  return packed;
}

inline double TableMoments::joint_sum(const Packed& first, const Packed& second) const {
  if (is_binary_) {
    return sums_[first.cell | second.cell];
  }
  if (((first.levels ^ second.levels) & first.fields & second.fields) != 0) {
    return 0;
  }
  int cell = first.cell + second.cell;
  for (std::uint64_t shared = first.levels & second.levels; shared != 0; shared &= shared - 1) {
    cell -= bit_strides_[std::countr_zero(shared)];
  }
  return sums_[cell];
}

double TableMoments::evaluate(std::span<const double> parameters, std::span<double> means) {
  std::ranges::fill(sums_, 0.0);
  for (std::size_t index = 1; index < parameters.size(); ++index) {
    sums_[statistics_[index].cell] = parameters[index];
  }
  parameters_to_cells(sums_, grid_.shape());
  std::ranges::for_each(impossible_, [&](int cell) { sums_[cell] = log_impossible; });
  const double largest = exponentiate_scaled(sums_);
  cells_to_moments(sums_, grid_.shape());
  std::ranges::transform(statistics_, means.begin(),
                         [&, scale = 1 / sums_.front()](const Packed& statistic) {
                           return scale * sums_[statistic.cell];
                         });
  return largest + std::log(sums_.front());
}

void TableMoments::fill_products(double scale, std::span<double> matrix) {
  scale /= sums_.front();
  const std::size_t size = statistics_.size();
  for (std::size_t column = 0; column < size; ++column) {
    const Packed statistic = statistics_[column];
    for (std::size_t row = column; row < size; ++row) {
      matrix[(column * size) + row] = scale * joint_sum(statistic, statistics_[row]);
    }
  }
}

void TableMoments::fill_products(std::span<const Pattern> patterns, std::span<double> batch) {
  const double scale = 1 / sums_.front();
  std::ranges::fill(batch, 0.0);
  for (std::size_t lane = 0; lane < patterns.size(); ++lane) {
    const Packed packed = pack(patterns[lane]);
    for (std::size_t row = 0; row < statistics_.size(); ++row) {
      batch[(row * batch_width) + lane] = scale * joint_sum(packed, statistics_[row]);
    }
  }
}

void TableMoments::fill_means(std::span<const Pattern> patterns, std::span<double> means) {
  std::ranges::transform(patterns, means.begin(), [&](const Pattern& pattern) {
    return sums_[pack(pattern).cell] / sums_.front();
  });
}

}  // namespace primejump
