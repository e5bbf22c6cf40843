#include "numerics/table_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/table_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace primejump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<double, 8>;
using Quad = hn::CappedTag<double, 4>;
using Pair = hn::CappedTag<double, 2>;
using Single = hn::CappedTag<double, 1>;

// exp() of anything lower is lost in a sum whose largest term is 1, and would be a slow denormal.
constexpr double lowest_exponent = -600;

enum class Pass { spread, difference, gather, ungather };

constexpr bool changes_baseline(Pass pass) {
  return pass == Pass::gather || pass == Pass::ungather;
}

template <Pass Kind, class Vector>
HWY_INLINE void combine(Vector& baseline, Vector& other) {
  if constexpr (Kind == Pass::spread) {
    other = hn::Add(other, baseline);
  } else if constexpr (Kind == Pass::difference) {
    other = hn::Sub(other, baseline);
  } else if constexpr (Kind == Pass::gather) {
    baseline = hn::Add(baseline, other);
  } else {
    baseline = hn::Sub(baseline, other);
  }
}

template <Pass Kind, class Tag>
HWY_INLINE void one_variable(Tag tag, std::span<double> table, std::size_t stride, int levels) {
  for (std::size_t block = 0; block < table.size(); block += stride * levels) {
    for (std::size_t cell = block; cell < block + stride; cell += hn::Lanes(tag)) {
      auto baseline = hn::LoadU(tag, &table[cell]);
      for (int level = 1; level < levels; ++level) {
        auto other = hn::LoadU(tag, &table[cell + (level * stride)]);
        combine<Kind>(baseline, other);
        if constexpr (!changes_baseline(Kind)) {
          hn::StoreU(other, tag, &table[cell + (level * stride)]);
        }
      }
      if constexpr (changes_baseline(Kind)) {
        hn::StoreU(baseline, tag, &table[cell]);
      }
    }
  }
}

// Two binary variables in one trip through memory.
template <Pass Kind, class Tag>
HWY_INLINE void two_variables(Tag tag, std::span<double> table, std::size_t stride) {
  for (std::size_t block = 0; block < table.size(); block += 4 * stride) {
    for (std::size_t cell = block; cell < block + stride; cell += hn::Lanes(tag)) {
      auto neither = hn::LoadU(tag, &table[cell]);
      auto first = hn::LoadU(tag, &table[cell + stride]);
      auto second = hn::LoadU(tag, &table[cell + (2 * stride)]);
      auto both = hn::LoadU(tag, &table[cell + (3 * stride)]);
      combine<Kind>(neither, first);
      combine<Kind>(second, both);
      combine<Kind>(neither, second);
      combine<Kind>(first, both);
      hn::StoreU(first, tag, &table[cell + stride]);
      hn::StoreU(second, tag, &table[cell + (2 * stride)]);
      if constexpr (changes_baseline(Kind)) {
        hn::StoreU(neither, tag, &table[cell]);
      } else {
        hn::StoreU(both, tag, &table[cell + (3 * stride)]);
      }
    }
  }
}

template <Pass Kind, class Tag>
HWY_INLINE void sweep(Tag tag, std::span<double> table, std::size_t stride, int levels,
                      bool fused) {
  if (fused) {
    two_variables<Kind>(tag, table, stride);
  } else {
    one_variable<Kind>(tag, table, stride, levels);
  }
}

template <Pass Kind>
void transform(std::span<double> table, std::span<const int> levels, std::size_t stride = 1) {
  for (std::size_t variable = 0; variable < levels.size();) {
    const int count = levels[variable];
    const bool fused = count == 2 && variable + 1 < levels.size() && levels[variable + 1] == 2;
    // NOLINTNEXTLINE(bugprone-branch-clone): the tags are one type where vectors are short
    if (stride % 8 == 0) {
      sweep<Kind>(Wide(), table, stride, count, fused);
    } else if (stride % 4 == 0) {
      sweep<Kind>(Quad(), table, stride, count, fused);
    } else if (stride % 2 == 0) {
      sweep<Kind>(Pair(), table, stride, count, fused);
    } else {
      sweep<Kind>(Single(), table, stride, count, fused);
    }
    stride *= fused ? 4 : count;
    variable += fused ? 2 : 1;
  }
}

double largest_of(std::span<const double> values) {
  const Wide tag;
  auto largest = hn::Set(tag, values.front());
  std::size_t index = 0;
  for (; index + hn::Lanes(tag) <= values.size(); index += hn::Lanes(tag)) {
    largest = hn::Max(largest, hn::LoadU(tag, &values[index]));
  }
  double result = hn::GetLane(hn::MaxOfLanes(tag, largest));
  for (; index < values.size(); ++index) {
    result = std::max(result, values[index]);
  }
  return result;
}

template <class Tag>
HWY_INLINE auto scaled_exp(Tag tag, const double* values, double largest) {
  return hn::Exp(tag, hn::Max(hn::Sub(hn::LoadU(tag, values), hn::Set(tag, largest)),
                              hn::Set(tag, lowest_exponent)));
}

void spread(std::span<double> table, std::span<const int> levels) {
  transform<Pass::spread>(table, levels);
}

void difference(std::span<double> table, std::span<const int> levels) {
  transform<Pass::difference>(table, levels);
}

void gather(std::span<double> table, std::span<const int> levels, std::size_t width) {
  transform<Pass::gather>(table, levels, width);
}

void ungather(std::span<double> table, std::span<const int> levels) {
  transform<Pass::ungather>(table, levels);
}

/// Replaces the values by a function of a vector of them. The last few are padded with ones.
template <class Function>
HWY_INLINE void apply(std::span<double> values, Function function) {
  const Wide tag;
  std::size_t index = 0;
  for (; index + hn::Lanes(tag) <= values.size(); index += hn::Lanes(tag)) {
    hn::StoreU(function(&values[index]), tag, &values[index]);
  }
  if (const auto rest = values.subspan(index); !rest.empty()) {
    std::array<double, 8> padded{1, 1, 1, 1, 1, 1, 1, 1};
    std::ranges::copy(rest, padded.begin());
    hn::StoreU(function(padded.data()), tag, padded.data());
    std::copy_n(padded.begin(), rest.size(), rest.begin());
  }
}

void logarithms(std::span<double> values) {
  apply(values,
        [](const double* part) HWY_ATTR { return hn::Log(Wide(), hn::LoadU(Wide(), part)); });
}

void divide(std::span<double> values, std::span<const double> divisors) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    // A value is 0 wherever its divisor is.
    values[index] /= divisors[index] + std::numeric_limits<double>::min();
  }
}

double exponentiate(std::span<double> values) {
  const double largest = largest_of(values);
  apply(values, [=](const double* part) HWY_ATTR { return scaled_exp(Wide(), part, largest); });
  return largest;
}

double log_sum(std::span<const double> values) {
  const double largest = largest_of(values);
  const Wide tag;
  auto sums = hn::Zero(tag);
  std::size_t index = 0;
  for (; index + hn::Lanes(tag) <= values.size(); index += hn::Lanes(tag)) {
    sums = hn::Add(sums, scaled_exp(tag, &values[index], largest));
  }
  double sum = hn::GetLane(hn::SumOfLanes(tag, sums));
  for (; index < values.size(); ++index) {
    sum += hn::GetLane(scaled_exp(Single(), &values[index], largest));
  }
  return largest + std::log(sum);
}

}  // namespace
}  // namespace primejump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace primejump {

HWY_EXPORT(spread);
HWY_EXPORT(difference);
HWY_EXPORT(gather);
HWY_EXPORT(ungather);
HWY_EXPORT(logarithms);
HWY_EXPORT(divide);
HWY_EXPORT(exponentiate);
HWY_EXPORT(log_sum);

void parameters_to_cells(std::span<double> table, std::span<const int> levels) {
  HWY_DYNAMIC_DISPATCH(spread)(table, levels);
}

void cells_to_parameters(std::span<double> table, std::span<const int> levels) {
  HWY_DYNAMIC_DISPATCH(difference)(table, levels);
}

void cells_to_moments(std::span<double> table, std::span<const int> levels, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(gather)(table, levels, width);
}

void moments_to_cells(std::span<double> table, std::span<const int> levels) {
  HWY_DYNAMIC_DISPATCH(ungather)(table, levels);
}

void take_logarithms(std::span<double> values) { HWY_DYNAMIC_DISPATCH(logarithms)(values); }

void divide_or_zero(std::span<double> values, std::span<const double> divisors) {
  HWY_DYNAMIC_DISPATCH(divide)(values, divisors);
}

double exponentiate_scaled(std::span<double> values) {
  return HWY_DYNAMIC_DISPATCH(exponentiate)(values);
}

double log_sum_exp(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(log_sum)(values); }

}  // namespace primejump
#endif
