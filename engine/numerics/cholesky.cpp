#include "numerics/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numerics/simd.hpp"

// Eigen's kernels are fixed at compile time to the oldest instruction set. Fits spend much of their
// time here, so these are dispatched at run time.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/cholesky.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace primejump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Index = std::ptrdiff_t;
using Wide = hn::CappedTag<double, batch_width>;
using Single = hn::CappedTag<double, 1>;

constexpr Index panel = 4;

/// One vector's rows of the four columns of a panel.
#define PRIMEJUMP_LOAD_PANEL(name, from)              \
  auto name##0 = hn::LoadU(tag, (from));              \
  auto name##1 = hn::LoadU(tag, (from) + size);       \
  auto name##2 = hn::LoadU(tag, (from) + (2 * size)); \
  auto name##3 = hn::LoadU(tag, (from) + (3 * size))

template <class Tag, class Vector>
HWY_INLINE void store_panel(Tag tag, double* to, Index size, Vector first, Vector second,
                            Vector third, Vector fourth) {
  hn::StoreU(first, tag, to);
  hn::StoreU(second, tag, to + size);
  hn::StoreU(third, tag, to + (2 * size));
  hn::StoreU(fourth, tag, to + (3 * size));
}

template <class Tag, class Vector>
HWY_INLINE void subtract_multiples(Tag tag, Vector values, const double* weights, Vector& first,
                                   Vector& second, Vector& third, Vector& fourth) {
  first = hn::NegMulAdd(values, hn::Set(tag, weights[0]), first);
  second = hn::NegMulAdd(values, hn::Set(tag, weights[1]), second);
  third = hn::NegMulAdd(values, hn::Set(tag, weights[2]), third);
  fourth = hn::NegMulAdd(values, hn::Set(tag, weights[3]), fourth);
}

/// Subtracts all earlier columns from one or two vectors' rows of the panel at `column`.
template <bool Twice, class Tag>
HWY_INLINE void update_rows(Tag tag, double* matrix, Index size, Index column, Index row) {
  const Index next = Twice ? static_cast<Index>(hn::Lanes(tag)) : 0;
  double* target = matrix + (column * size) + row;
  PRIMEJUMP_LOAD_PANEL(upper, target);
  PRIMEJUMP_LOAD_PANEL(lower, target + next);
  for (const double* earlier = matrix; earlier != matrix + (column * size); earlier += size) {
    subtract_multiples(tag, hn::LoadU(tag, earlier + row), earlier + column, upper0, upper1, upper2,
                       upper3);
    if constexpr (Twice) {
      subtract_multiples(tag, hn::LoadU(tag, earlier + row + next), earlier + column, lower0,
                         lower1, lower2, lower3);
    }
  }
  store_panel(tag, target, size, upper0, upper1, upper2, upper3);
  if constexpr (Twice) {
    store_panel(tag, target + next, size, lower0, lower1, lower2, lower3);
  }
}

#undef PRIMEJUMP_LOAD_PANEL

// From the last row up, so that the vector that overshoots lands in the unused upper triangle.
void update_panel(double* matrix, Index size, Index column) {
  const auto lanes = static_cast<Index>(hn::Lanes(Wide()));
  Index row = size;
  for (; row > column + lanes && row >= 2 * lanes; row -= 2 * lanes) {
    update_rows<true>(Wide(), matrix, size, column, row - (2 * lanes));
  }
  for (; row > column && row >= lanes; row -= lanes) {
    update_rows<false>(Wide(), matrix, size, column, row - lanes);
  }
  for (; row > column; --row) {
    update_rows<false>(Single(), matrix, size, column, row - 1);
  }
}

HWY_INLINE void subtract_multiple(double* HWY_RESTRICT target, const double* HWY_RESTRICT source,
                                  double multiple, Index first, Index last) {
  for (Index row = first; row < last; ++row) {
    target[row] -= multiple * source[row];
  }
}

/// Finishes columns that all those before `first` have been subtracted from.
bool finish_columns(double* matrix, Index size, Index first, Index last) {
  for (Index column = first; column < last; ++column) {
    double* entries = matrix + (column * size);
    for (Index earlier = first; earlier < column; ++earlier) {
      const double* source = matrix + (earlier * size);
      subtract_multiple(entries, source, source[column], column, size);
    }
    if (std::isnan(entries[column]) || entries[column] <= 0) {
      return false;
    }
    const double scale = 1 / std::sqrt(entries[column]);
    for (Index row = column; row < size; ++row) {
      entries[row] *= scale;
    }
  }
  return true;
}

bool factor(double* matrix, Index size) {
  // The first panel takes the odd columns, since it has nothing to subtract.
  for (Index first = 0, last = ((size - 1) % panel) + 1; first < size;
       first = last, last += panel) {
    if (first > 0) {
      update_panel(matrix, size, first);
    }
    if (!finish_columns(matrix, size, first, last)) {
      return false;
    }
  }
  return true;
}

void forward(const double* lower, double* vector, Index size) {
  for (Index column = 0; column < size; ++column, lower += size) {
    vector[column] /= lower[column];
    subtract_multiple(vector, lower, vector[column], column + 1, size);
  }
}

void backward(const double* lower, double* vector, Index size) {
  const hn::CappedTag<double, 4> tag;
  const auto lanes = static_cast<Index>(hn::Lanes(tag));
  for (Index column = size; column-- > 0;) {
    const double* entries = lower + (column * size);
    auto sums = hn::Zero(tag);
    Index row = size;
    for (; row > column + lanes; row -= lanes) {
      sums = hn::MulAdd(hn::LoadU(tag, entries + row - lanes), hn::LoadU(tag, vector + row - lanes),
                        sums);
    }
    double sum = hn::GetLane(hn::SumOfLanes(tag, sums));
    while (--row > column) {
      sum += entries[row] * vector[row];
    }
    vector[column] = (vector[column] - sum) / entries[column];
  }
}

void forward_batch(const double* lower, double* batch, Index size, Index first) {
  const Wide tag;
  constexpr auto width = static_cast<Index>(batch_width);
  for (double* part = batch; part < batch + width; part += hn::Lanes(tag)) {
    const auto load = [=](Index row) HWY_ATTR { return hn::LoadU(tag, part + (row * width)); };
    for (Index start = first; start < size; start += panel) {
      const Index end = std::min(start + panel, size);
      for (Index row = start; row < end; ++row) {
        auto value = load(row);
        for (Index column = start; column < row; ++column) {
          value = hn::NegMulAdd(hn::Set(tag, lower[(column * size) + row]), load(column), value);
        }
        hn::StoreU(hn::Mul(value, hn::Set(tag, 1 / lower[row * (size + 1)])), tag,
                   part + (row * width));
      }
      if (end == size) {
        break;
      }
      const double* entries = lower + (start * size);
      const auto one = load(start);
      const auto two = load(start + 1);
      const auto three = load(start + 2);
      const auto four = load(start + 3);
      for (Index row = end; row < size; ++row) {
        auto value = hn::NegMulAdd(hn::Set(tag, entries[row]), one, load(row));
        value = hn::NegMulAdd(hn::Set(tag, entries[size + row]), two, value);
        value = hn::NegMulAdd(hn::Set(tag, entries[(2 * size) + row]), three, value);
        value = hn::NegMulAdd(hn::Set(tag, entries[(3 * size) + row]), four, value);
        hn::StoreU(value, tag, part + (row * width));
      }
    }
  }
}

}  // namespace
}  // namespace primejump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace primejump {

HWY_EXPORT(factor);
HWY_EXPORT(forward);
HWY_EXPORT(backward);
HWY_EXPORT(forward_batch);

bool factor_cholesky(std::span<double> matrix, int size) {
  return HWY_DYNAMIC_DISPATCH(factor)(matrix.data(), size);
}

void solve_cholesky(std::span<const double> factor, std::span<double> vector) {
  HWY_DYNAMIC_DISPATCH(forward)(factor.data(), vector.data(), std::ssize(vector));
  solve_upper(factor, vector);
}

void solve_upper(std::span<const double> factor, std::span<double> vector) {
  HWY_DYNAMIC_DISPATCH(backward)(factor.data(), vector.data(), std::ssize(vector));
}

void solve_lower_batch(std::span<const double> factor, std::span<double> batch, int first) {
  const auto size = static_cast<std::ptrdiff_t>(batch.size() / batch_width);
  HWY_DYNAMIC_DISPATCH(forward_batch)(factor.data(), batch.data(), size, first);
}

double log_determinant_of_factor(std::span<const double> factor, int size) {
  // One logarithm serves as many entries as can be multiplied without overflow.
  constexpr int group = 16;
  double sum = 0;
  double product = 1;
  for (int index = 0; index < size; ++index) {
    product *= factor[static_cast<std::size_t>(index) * (size + 1)];
    if (index % group == group - 1 || index == size - 1) {
      sum += std::log(product);
      product = 1;
    }
  }
  return sum;
}

}  // namespace primejump
#endif
