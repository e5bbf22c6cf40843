#include "numerics/batch_kernels.hpp"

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

void repeat(double* table, std::span<const double> weights) {
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    for (std::size_t lane = 0; lane < batch_width; lane += hn::Lanes(tag)) {
      hn::StoreU(hn::Set(tag, weights[cell]), tag, table + (cell * batch_width) + lane);
    }
  }
}

void keep(std::span<double> table, int stride, int levels, const double* wanted) {
  const std::size_t run = stride * batch_width;
  for (std::size_t lane = 0; lane < batch_width; lane += hn::Lanes(tag)) {
    const auto wish = hn::LoadU(tag, wanted + lane);
    for (int level = 0; level < levels; ++level) {
      const auto kept = hn::Or(hn::Eq(wish, hn::Zero(tag)), hn::Eq(wish, hn::Set(tag, level)));
      for (std::size_t start = (level * run) + lane; start < table.size(); start += levels * run) {
        for (std::size_t row = start; row < start + run; row += batch_width) {
          hn::StoreU(hn::IfThenElseZero(kept, hn::LoadU(tag, &table[row])), tag, &table[row]);
        }
      }
    }
  }
}

void multiply(double* table, const Projection& projection, const double* margin) {
  const std::span<const int> offsets = projection.offsets;
  for (const int corner : projection.corners) {
    for (std::size_t lane = 0; lane < batch_width; lane += hn::Lanes(tag)) {
      const auto factor = hn::LoadU(tag, margin + lane);
      for (const int offset : offsets) {
        double* cell = table + ((corner + offset) * batch_width) + lane;
        hn::StoreU(hn::Mul(hn::LoadU(tag, cell), factor), tag, cell);
      }
    }
    margin += batch_width;
  }
}

/// `add(cell, lane, sum)` returns the sum with that cell added.
template <class Add>
HWY_INLINE void project(const Projection& projection, double* margin, Add add) {
  const std::span<const int> offsets = projection.offsets;
  for (const int corner : projection.corners) {
    for (std::size_t lane = 0; lane < batch_width; lane += hn::Lanes(tag)) {
      // Two sums, so that each addition need not wait for the one before.
      auto even = hn::Zero(tag);
      auto odd = hn::Zero(tag);
      std::size_t next = 0;
      for (; next + 1 < offsets.size(); next += 2) {
        even = add(corner + offsets[next], lane, even);
        odd = add(corner + offsets[next + 1], lane, odd);
      }
      if (next < offsets.size()) {
        even = add(corner + offsets[next], lane, even);
      }
      hn::StoreU(hn::Add(even, odd), tag, margin + lane);
    }
    margin += batch_width;
  }
}

using Vector = decltype(hn::Zero(tag));

void sum(const double* table, const Projection& projection, double* margin) {
  project(projection, margin, [=](int cell, std::size_t lane, Vector total) HWY_ATTR {
    return hn::Add(total, hn::LoadU(tag, table + (cell * batch_width) + lane));
  });
}

void weighted_sum(const double* weights, const double* factors, const int* index,
                  const Projection& projection, double* margin) {
  project(projection, margin, [=](int cell, std::size_t lane, Vector total) HWY_ATTR {
    return hn::MulAdd(hn::Set(tag, weights[cell]),
                      hn::LoadU(tag, factors + (index[cell] * batch_width) + lane), total);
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

HWY_EXPORT(repeat);
HWY_EXPORT(keep);
HWY_EXPORT(multiply);
HWY_EXPORT(sum);
HWY_EXPORT(weighted_sum);
HWY_EXPORT(inner_products);

void repeat_weights(std::span<double> table, std::span<const double> weights) {
  HWY_DYNAMIC_DISPATCH(repeat)(table.data(), weights);
}

void keep_levels(std::span<double> table, int stride, int levels, std::span<const double> wanted) {
  HWY_DYNAMIC_DISPATCH(keep)(table, stride, levels, wanted.data());
}

void multiply_by_margin(std::span<double> table, const Projection& projection,
                        std::span<const double> margin) {
  HWY_DYNAMIC_DISPATCH(multiply)(table.data(), projection, margin.data());
}

void sum_to_margin(std::span<const double> table, const Projection& projection,
                   std::span<double> margin) {
  HWY_DYNAMIC_DISPATCH(sum)(table.data(), projection, margin.data());
}

void sum_to_margin(std::span<const double> weights, std::span<const double> factors,
                   std::span<const int> index, const Projection& projection,
                   std::span<double> margin) {
  HWY_DYNAMIC_DISPATCH(weighted_sum)
  (weights.data(), factors.data(), index.data(), projection, margin.data());
}

void multiply_batches(std::span<const double> left, std::span<const double> right,
                      std::span<double> products) {
  HWY_DYNAMIC_DISPATCH(inner_products)(left, right.data(), products.data());
}

}  // namespace primejump
#endif
