#include "population/size_sample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <primejump/samplers/diagnostics.hpp>
#include <primejump/samplers/log_math.hpp>

#include "parameters/weighted_sample.hpp"

namespace primejump {

SizeSample::SizeSample(const SizeSeries& series, std::span<const double> weights, int chains)
    : series_(&series), chains_(chains) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t draw = 0; draw < weights.size(); ++draw) {
    if (weights[draw] > 0) {
      points_.push_back(
          {.log_size = series.log_sizes[draw], .weight = weights[draw] / total, .draw = draw});
    }
  }
  // Ties in the order of the draws would pass for autocorrelation of the ranks.
  std::ranges::sort(points_, {}, [](const Point& point) {
    return std::pair(point.log_size, mix_bits(point.draw));
  });
  double reached = 0;
  for (Point& point : points_) {
    reached += point.weight;
    point.cumulative = reached;
  }
}

double SizeSample::quantile(double level) const {
  const auto found = std::ranges::lower_bound(points_, level, {}, &Point::cumulative);
  return (found == points_.end() ? points_.back() : *found).log_size;
}

// Sums over blocks of draws are as good as the draws, and far quicker to correlate.
SizeSample::Mean SizeSample::mean_of(const std::function<double(const Point&)>& value_of) const {
  constexpr std::size_t most_blocks = 256;
  const std::size_t draws = series_->log_sizes.size();
  const std::size_t length = std::clamp<std::size_t>(draws / chains_, 1, most_blocks);
  const std::size_t blocks = length * chains_;
  double mean = 0;
  std::ranges::for_each(points_, [&](const Point& one) { mean += one.weight * value_of(one); });
  std::vector sums(chains_, std::vector<double>(length));
  for (const Point& point : points_) {
    const std::size_t block = point.draw * blocks / draws;
    sums[block / length][block % length] += point.weight * (value_of(point) - mean);
  }
  return {.value = mean, .se = static_cast<double>(blocks) * standard_error_of_mean(sums)};
}

// The error of the probability below the quantile, carried over to the scale of sizes.
SizeQuantile SizeSample::quantile_with_error(double level) const {
  const double reach =
      2 * mean_of([=](const Point& point) { return point.cumulative <= level ? 1 : 0; }).se;
  const double above = quantile(level + reach);
  const double below = quantile(level - reach);
  // A group may well have no case at all, from which one case is the next step.
  const double spread = above == below ? 0 : above - std::max(below, -std::numbers::ln2);
  return {.log_size = quantile(level), .log_se = spread / 4};
}

// Hill's estimator. A count of a few cases has no tail to speak of, hence the ten.
double SizeSample::tail_shape() const {
  const double share = std::min(3 / std::sqrt(static_cast<double>(points_.size())), 0.2);
  const auto log_unseen = [&](double log_size) {
    constexpr double log_huge = 100;
    return log_size > log_huge ? log_size : std::log(std::exp(log_size) - series_->observed + 10);
  };
  const double threshold = log_unseen(quantile(1 - share));
  double excess = 0;
  for (auto point = points_.rbegin(); point != points_.rend() && point->cumulative > 1 - share;
       ++point) {
    excess += point->weight * (log_unseen(point->log_size) - threshold);
  }
  return excess / share;
}

SizePosterior SizeSample::summarise() const {
  SizePosterior posterior{.observed = series_->observed,
                          .lower = quantile_with_error(lower_tail),
                          .median = quantile_with_error(0.5),
                          .upper = quantile_with_error(1 - lower_tail),
                          .tail_shape = tail_shape()};
  double squared_weights = 0;
  std::ranges::for_each(points_,
                        [&](const Point& one) { squared_weights += one.weight * one.weight; });
  // That of the ranks, whose variance is a twelfth.
  const double rank_se = mean_of(&Point::cumulative).se;
  posterior.ess = std::max(1 / std::max(12 * rank_se * rank_se, squared_weights), 1.0);
  constexpr double log_overflowing = 300;
  if (posterior.tail_shape < heavy_tail && points_.back().log_size < log_overflowing) {
    const Mean rest =
        mean_of([&](const Point& point) { return std::exp(series_->log_expected[point.draw]); });
    // A few wild draws can carry the mean without showing in the shape of the tail.
    constexpr double most_relative_error = 0.2;
    if (rest.se <= most_relative_error * (series_->observed + rest.value)) {
      posterior.mean = series_->observed + rest.value;
      posterior.mean_se = rest.se;
    }
  }
  return posterior;
}

std::vector<double> SizeSample::histogram(const Population::Bins& bins) const {
  std::vector<double> probabilities(bins.count);
  for (const Point& point : points_) {
    const double value =
        bins.is_logarithmic ? point.log_size / std::numbers::ln10 : std::exp(point.log_size);
    if (const double bin = (value - bins.start) / bins.width; bin >= 0 && bin < bins.count) {
      probabilities[static_cast<std::size_t>(bin)] += point.weight;
    }
  }
  return probabilities;
}

}  // namespace primejump
