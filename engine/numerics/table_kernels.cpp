#include "numerics/table_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/table_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace primejump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Tables are short in most directions, so wider vectors would mostly go unused.
using Wide = hn::CappedTag<double, 4>;
using Pair = hn::CappedTag<double, 2>;
using Single = hn::CappedTag<double, 1>;

// exp() of anything lower is lost in a sum whose largest term is 1, and would be a slow denormal.
constexpr double lowest_exponent = -600;

enum class Pass { spread, difference, gather };

template <Pass pass, class Vector>
HWY_INLINE void combine(Vector& baseline, Vector& other) {
  if constexpr (pass == Pass::spread) {
    other = hn::Add(other, baseline);
  } else if constexpr (pass == Pass::difference) {
    other = hn::Sub(other, baseline);
  } else {
    baseline = hn::Add(baseline, other);
  }
}

template <Pass pass, class Tag>
HWY_INLINE void one_variable(Tag tag, std::span<double> table, std::size_t stride, int levels) {
  for (std::size_t block = 0; block < table.size(); block += stride * levels) {
    for (std::size_t cell = block; cell < block + stride; cell += hn::Lanes(tag)) {
      auto baseline = hn::LoadU(tag, &table[cell]);
      for (int level = 1; level < levels; ++level) {
        auto other = hn::LoadU(tag, &table[cell + (level * stride)]);
        combine<pass>(baseline, other);
        if constexpr (pass != Pass::gather) {
          hn::StoreU(other, tag, &table[cell + (level * stride)]);
        }
      }
      if constexpr (pass == Pass::gather) {
        hn::StoreU(baseline, tag, &table[cell]);
      }
    }
  }
}

// Two binary variables in one trip through memory.
template <Pass pass, class Tag>
HWY_INLINE void two_variables(Tag tag, std::span<double> table, std::size_t stride) {
  for (std::size_t block = 0; block < table.size(); block += 4 * stride) {
    for (std::size_t cell = block; cell < block + stride; cell += hn::Lanes(tag)) {
      auto neither = hn::LoadU(tag, &table[cell]);
      auto first = hn::LoadU(tag, &table[cell + stride]);
      auto second = hn::LoadU(tag, &table[cell + (2 * stride)]);
      auto both = hn::LoadU(tag, &table[cell + (3 * stride)]);
      combine<pass>(neither, first);
      combine<pass>(second, both);
      combine<pass>(neither, second);
      combine<pass>(first, both);
      hn::StoreU(first, tag, &table[cell + stride]);
      hn::StoreU(second, tag, &table[cell + (2 * stride)]);
      if constexpr (pass == Pass::gather) {
        hn::StoreU(neither, tag, &table[cell]);
      } else {
        hn::StoreU(both, tag, &table[cell + (3 * stride)]);
      }
    }
  }
}

template <Pass pass, class Tag>
HWY_INLINE void sweep(Tag tag, std::span<double> table, std::size_t stride, int levels,
                      bool fused) {
  if (fused) {
    two_variables<pass>(tag, table, stride);
  } else {
    one_variable<pass>(tag, table, stride, levels);
  }
}

template <Pass pass>
void transform(std::span<double> table, std::span<const int> levels) {
  std::size_t stride = 1;
  for (std::size_t variable = 0; variable < levels.size();) {
    const int count = levels[variable];
    const bool fused = count == 2 && variable + 1 < levels.size() && levels[variable + 1] == 2;
    if (stride % 4 == 0) {
      sweep<pass>(Wide(), table, stride, count, fused);
    } else if (stride % 2 == 0) {
      sweep<pass>(Pair(), table, stride, count, fused);
    } else {
      sweep<pass>(Single(), table, stride, count, fused);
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

void gather(std::span<double> table, std::span<const int> levels) {
  transform<Pass::gather>(table, levels);
}

double exponentiate(std::span<double> values) {
  const double largest = largest_of(values);
  const Wide tag;
  std::size_t index = 0;
  for (; index + hn::Lanes(tag) <= values.size(); index += hn::Lanes(tag)) {
    hn::StoreU(scaled_exp(tag, &values[index], largest), tag, &values[index]);
  }
  for (; index < values.size(); ++index) {
    values[index] = hn::GetLane(scaled_exp(Single(), &values[index], largest));
  }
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
HWY_EXPORT(exponentiate);
HWY_EXPORT(log_sum);

void parameters_to_cells(std::span<double> table, std::span<const int> levels) {
  HWY_DYNAMIC_DISPATCH(spread)(table, levels);
}

void cells_to_parameters(std::span<double> table, std::span<const int> levels) {
  HWY_DYNAMIC_DISPATCH(difference)(table, levels);
}

void cells_to_moments(std::span<double> table, std::span<const int> levels) {
  HWY_DYNAMIC_DISPATCH(gather)(table, levels);
}

double exponentiate_scaled(std::span<double> values) {
  return HWY_DYNAMIC_DISPATCH(exponentiate)(values);
}

double log_sum_exp(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(log_sum)(values); }

}  // namespace primejump
#endif
