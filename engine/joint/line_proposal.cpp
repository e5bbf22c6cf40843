#include "joint/line_proposal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "joint/line_sums.hpp"
#include "numerics/stirling.hpp"

namespace primejump {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// At least exp(-most_log_density).
constexpr double least_width = 0.05;
// The quadratic holds while no log mean moves by more than this.
constexpr double quadratic_range = 0.6;
constexpr double most_skew_effect = 0.7;
constexpr int most_tries = 40;

/// A point whose height is within a fraction of a nat of the top.
Line::Point climb(const Line& line, Line::Point point) {
  double low = -infinity;
  double high = infinity;
  double longest = 2 / line.reach();
  for (int tries = 0; tries < most_tries; ++tries) {
    (point.slope > 0 ? low : high) = point.step;
    if (point.slope * point.slope < 0.1 * point.curvature ||
        (high - low) * std::abs(point.slope) < 0.2) {
      break;
    }
    const double newton = point.slope / point.curvature;
    double next = point.step + std::clamp(newton, -longest, longest);
    if (std::abs(newton) * line.reach() > quadratic_range) {
      // On a wall Newton's steps would crawl, and on a slope they would fly.
      next = std::isfinite(high - low) ? std::midpoint(low, high)
                                       : point.step + std::copysign(longest, point.slope);
      longest *= 3;
    }
    point = line.at(next > low && next < high ? next : std::midpoint(low, high));
  }
  return point;
}

}  // namespace

Line::Line(std::span<const double> counts, std::span<const double> log_means,
           std::span<const double> direction, double reach)
    : log_means_(log_means),
      direction_(direction),
      reach_(reach),
      pull_(std::transform_reduce(counts.begin(), counts.end(), direction.begin(), 0.0)) {}

Line::Point Line::at(double step) const {
  const LineSums sums = sum_along(log_means_, direction_, step);
  return {.step = step,
          .height = (step * pull_) - sums.total,
          .slope = pull_ - sums.slope,
          .curvature = sums.curvature};
}

LineProposal::LineProposal(const Line& line, const Line::Point& origin) {
  // The density is hardly skewed, and one Newton step ends a small part of its width from the mode.
  const auto is_quadratic = [&](const Line::Point& point) {
    const double skew = line.reach() / std::sqrt(point.curvature);
    return skew * std::max(point.slope * point.slope / point.curvature, 2.0) < most_skew_effect;
  };
  const Line::Point top = is_quadratic(origin) ? origin : climb(line, origin);
  is_normal_ = is_quadratic(top);
  if (is_normal_) {
    centre_ = top.step + (top.slope / top.curvature);
    width_ = std::max(1 / std::sqrt(top.curvature), least_width);
    return;
  }
  left_ = find_tail(line, top, -1);
  right_ = find_tail(line, top, 1);
  width_ = left_.length + (right_.edge - left_.edge) + right_.length;
}

LineProposal::Tail LineProposal::find_tail(const Line& line, const Line::Point& top, double side) {
  constexpr double least_drop = 0.5;
  constexpr double most_drop = 2.5;
  constexpr double first_log_change = 30;
  double near = 0;
  double far = infinity;
  double distance = std::min(std::sqrt(2 / top.curvature), first_log_change / line.reach());
  for (int tries = 0; tries < most_tries; ++tries) {
    const Line::Point point = line.at(top.step + (side * distance));
    const double drop = top.height - point.height;
    if (const double rate = -side * point.slope;
        drop >= least_drop && drop <= most_drop && rate > 0) {
      return {.edge = top.step + (side * std::max(distance - (drop / rate), 0.0)),
              .length = std::max(1 / rate, least_width)};
    }
    (drop < least_drop ? near : far) = distance;
    distance = std::isfinite(far) ? std::midpoint(near, far) : distance / std::max(drop, 0.2);
  }
  return {.edge = top.step, .length = std::max(distance, least_width)};
}

double LineProposal::draw(Random& random) const {
  if (is_normal_) {
    return centre_ + (width_ * random.normal());
  }
  const double place = left_.edge - left_.length + (width_ * random.uniform());
  if (place < left_.edge) {
    return left_.edge - (left_.length * random.exponential());
  }
  return place < right_.edge ? place : right_.edge + (right_.length * random.exponential());
}

double LineProposal::log_density(double step) const {
  if (is_normal_) {
    const double deviate = (step - centre_) / width_;
    return (-deviate * deviate / 2) - std::log(width_) - half_log_two_pi;
  }
  return -std::max(
             {(left_.edge - step) / left_.length, (step - right_.edge) / right_.length, 0.0}) -
         std::log(width_);
}

}  // namespace primejump
