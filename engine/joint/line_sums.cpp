#include "joint/line_sums.hpp"

#include <cstddef>

#include "numerics/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "joint/line_sums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace primejump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Means beyond this range are nothing or hopeless, and would be slow denormals or infinite.
constexpr double widest_exponent = 300;

LineSums line_sums(std::span<const double> log_means, std::span<const double> direction,
                   double step) {
  const hn::CappedTag<double, batch_width> tag;
  auto total = hn::Zero(tag);
  auto slope = total;
  auto curvature = total;
  for (std::size_t cell = 0; cell < log_means.size(); cell += hn::Lanes(tag)) {
    const auto along = hn::LoadU(tag, &direction[cell]);
    const auto exponent = hn::MulAdd(along, hn::Set(tag, step), hn::LoadU(tag, &log_means[cell]));
    const auto mean = hn::Exp(tag, hn::Min(hn::Max(exponent, hn::Set(tag, -widest_exponent)),
                                           hn::Set(tag, widest_exponent)));
    const auto moment = hn::Mul(mean, along);
    total = hn::Add(total, mean);
    slope = hn::Add(slope, moment);
    curvature = hn::MulAdd(moment, along, curvature);
  }
  return {.total = hn::GetLane(hn::SumOfLanes(tag, total)),
          .slope = hn::GetLane(hn::SumOfLanes(tag, slope)),
          .curvature = hn::GetLane(hn::SumOfLanes(tag, curvature))};
}

}  // namespace
}  // namespace primejump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace primejump {

HWY_EXPORT(line_sums);

LineSums sum_along(std::span<const double> log_means, std::span<const double> direction,
                   double step) {
  return HWY_DYNAMIC_DISPATCH(line_sums)(log_means, direction, step);
}

}  // namespace primejump
#endif
