#include "numerics/batch_kernels.hpp"

#include <algorithm>
#include <cstddef>

#include "numerics/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/batch_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace primejump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, batch_width> tag;

/// Calls `action` with the offsets of each vector of a cell's row and of its row in the index.
template <class Action>
HWY_INLINE void for_rows(std::span<const int> index, Action action) {
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    const std::size_t row = index[cell] * batch_width;
    for (std::size_t lane = 0; lane < batch_width; lane += hn::Lanes(tag)) {
      action(cell, (cell * batch_width) + lane, row + lane);
    }
  }
}

void weigh(double* table, const double* weights, const double* factors,
           std::span<const int> index) {
  for_rows(index, [=](std::size_t cell, std::size_t own, std::size_t other) HWY_ATTR {
    hn::StoreU(hn::Mul(hn::Set(tag, weights[cell]), hn::LoadU(tag, factors + other)), tag,
               table + own);
  });
}

void multiply(double* table, const double* factors, std::span<const int> index) {
  for_rows(index, [=](std::size_t /*cell*/, std::size_t own, std::size_t other) HWY_ATTR {
    hn::StoreU(hn::Mul(hn::LoadU(tag, table + own), hn::LoadU(tag, factors + other)), tag,
               table + own);
  });
}

void sum(std::span<double> sums, const double* table, std::span<const int> index) {
  std::ranges::fill(sums, 0.0);
  for_rows(index, [=](std::size_t /*cell*/, std::size_t own, std::size_t other) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(tag, table + own), hn::LoadU(tag, &sums[other])), tag,
               &sums[other]);
  });
}

void inner_products(std::span<const double> left, const double* right, double* result) {
  for (std::size_t column = 0; column < batch_width; column += 2) {
    for (std::size_t lane = 0; lane < batch_width; lane += hn::Lanes(tag)) {
      auto first = hn::Zero(tag);
      auto second = hn::Zero(tag);
      for (std::size_t row = 0; row < left.size(); row += batch_width) {
        const auto values = hn::LoadU(tag, right + row + lane);
        first = hn::MulAdd(hn::Set(tag, left[row + column]), values, first);
        second = hn::MulAdd(hn::Set(tag, left[row + column + 1]), values, second);
      }
      hn::StoreU(first, tag, result + (column * batch_width) + lane);
      hn::StoreU(second, tag, result + ((column + 1) * batch_width) + lane);
    }
  }
}

}  // namespace
}  // namespace primejump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace primejump {

HWY_EXPORT(weigh);
HWY_EXPORT(multiply);
HWY_EXPORT(sum);
HWY_EXPORT(inner_products);

void weigh_rows(std::span<double> table, std::span<const double> weights,
                std::span<const double> factors, std::span<const int> index) {
  HWY_DYNAMIC_DISPATCH(weigh)(table.data(), weights.data(), factors.data(), index);
}

void multiply_rows(std::span<double> table, std::span<const double> factors,
                   std::span<const int> index) {
  HWY_DYNAMIC_DISPATCH(multiply)(table.data(), factors.data(), index);
}

void sum_rows(std::span<double> sums, std::span<const double> table, std::span<const int> index) {
  HWY_DYNAMIC_DISPATCH(sum)(sums, table.data(), index);
}

void multiply_batches(std::span<const double> left, std::span<const double> right,
                      std::span<double> products) {
  HWY_DYNAMIC_DISPATCH(inner_products)(left, right.data(), products.data());
}

}  // namespace primejump
#endif
