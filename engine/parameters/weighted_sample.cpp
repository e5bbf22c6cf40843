#include "parameters/weighted_sample.hpp"

#include <algorithm>
#include <cmath>

namespace primejump {

WeightedSample::Moments WeightedSample::moments() const {
  // Measured from one of them, equal values have no variance at all.
  const double origin = points_.front().value;
  double total = 0;
  double sum = 0;
  double squared_weights = 0;
  for (const Point& point : points_) {
    total += point.weight;
    squared_weights += point.weight * point.weight;
    sum += point.weight * (point.value - origin);
  }
  const double shift = sum / total;
  const std::size_t count = points_.size();
  const auto batches = std::min(count, static_cast<std::size_t>(1.5 * std::sqrt(count)) + 1);
  double squares = 0;
  double batch_squares = 0;
  for (std::size_t batch = 0, index = 0; batch < batches; ++batch) {
    double batch_sum = 0;
    for (const std::size_t end = (batch + 1) * count / batches; index < end; ++index) {
      const double deviation = points_[index].value - origin - shift;
      batch_sum += points_[index].weight * deviation;
      squares += points_[index].weight * deviation * deviation;
    }
    batch_squares += batch_sum * batch_sum;
  }
  Moments result{
      .mean = origin + shift, .variance = squares / total, .ess = total * total / squared_weights};
  if (batches > 1 && batch_squares > 0) {
    const auto number = static_cast<double>(batches);
    result.mean_se = std::sqrt(batch_squares * number / (number - 1)) / total;
    result.ess = std::clamp(result.variance / (result.mean_se * result.mean_se), 1.0,
                            std::max(result.ess, 1.0));
  }
  return result;
}

// Quickselect, which guesses the rank from the weights.
double WeightedSample::select(double weight) {
  const auto weight_of = [](auto first, auto last) {
    double total = 0;
    std::for_each(first, last, [&](const Point& point) { total += point.weight; });
    return total;
  };
  auto first = points_.begin();
  auto last = points_.end();
  double total = weight_of(first, last);
  for (int round = 0; last - first > 1; ++round) {
    constexpr int most_guesses = 3;
    const double share =
        round < most_guesses && total > 0 ? std::clamp(weight / total, 0.0, 1.0) : 0.5;
    const auto middle = std::min(
        first + static_cast<std::ptrdiff_t>(share * static_cast<double>(last - first)), last - 1);
    std::ranges::nth_element(first, middle, last, {}, &Point::value);
    const double below = weight_of(first, middle);
    if (weight < below && middle != first) {
      last = middle;
      total = below;
    } else if (weight <= below + middle->weight || middle + 1 == last) {
      return middle->value;
    } else {
      weight -= below + middle->weight;
      total -= below + middle->weight;
      first = middle + 1;
    }
  }
  return first->value;
}

void WeightedSample::set_quantiles(Marginal& marginal, double probability) {
  double total = 0;
  double negative = 0;
  for (const Point& point : points_) {
    total += point.weight;
    negative += point.value < 0 ? point.weight : 0;
  }
  const auto quantile = [&](double level) {
    if (level < probability * negative / total) {
      return select(total * level / probability);
    }
    const double beyond_zero = level - (1 - probability);
    return probability < 1 && beyond_zero <= probability * negative / total
               ? 0
               : select(total * beyond_zero / probability);
  };
  marginal.median = quantile(0.5);
  marginal.lower = quantile(lower_tail);
  marginal.upper = quantile(1 - lower_tail);
}

Marginal WeightedSample::summarise() {
  const Moments own = moments();
  Marginal marginal{.mean = own.mean, .sd = std::sqrt(own.variance), .mean_se = own.mean_se};
  set_quantiles(marginal);
  return marginal;
}

}  // namespace primejump
