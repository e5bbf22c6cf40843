#include "numerics/bridge_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <primejump/samplers/diagnostics.hpp>

namespace primejump {
namespace {

// Log ratios are roughly quartic in a normal variate, and have about this kurtosis.
constexpr double kurtosis = 64;

double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) {
    sum += (value - mean) * (value - mean);
  }
  return sum / static_cast<double>(values.size() - 1);
}

/// How many of the chain's states are worth one independent draw.
double inefficiency_of(const std::vector<double>& values) {
  const double variance = variance_of(values) / static_cast<double>(values.size());
  const double error = standard_error_of_mean({&values, 1});
  return variance > 0 ? std::max(error * error / variance, 1.0) : 1;
}

/// The probability that each point came from the other sample, if a point with this log ratio is
/// as likely to come from either.
std::vector<double> overlap(std::span<const double> log_ratios, double balance, double sign) {
  std::vector<double> result(log_ratios.size());
  std::ranges::transform(log_ratios, result.begin(), [=](double log_ratio) {
    return 1 / (1 + std::exp(std::min(sign * (log_ratio - balance), 300.0)));
  });
  return result;
}

double slope_of(std::span<const double> overlaps) {
  return 1 - (std::inner_product(overlaps.begin(), overlaps.end(), overlaps.begin(), 0.0) /
              std::reduce(overlaps.begin(), overlaps.end()));
}

}  // namespace

BridgeEstimate bridge_estimate(std::span<const double> at_states,
                               std::span<const double> at_draws) {
  const auto states = static_cast<double>(at_states.size());
  const auto draws = static_cast<double>(at_draws.size());
  double log_constant = mean_of(at_states);
  // The log of the ratio of the two effective sample sizes.
  const double log_odds =
      std::log(draws * inefficiency_of(overlap(at_states, log_constant, 1)) / states);
  std::vector<double> from_states;
  std::vector<double> from_draws;
  constexpr int most_iterations = 100;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    from_states = overlap(at_states, log_constant + log_odds, 1);
    from_draws = overlap(at_draws, log_constant + log_odds, -1);
    const double gap = std::log(mean_of(from_draws) / mean_of(from_states)) + log_odds;
    // A Newton step, with a floor on the slope for samples that barely overlap.
    log_constant += gap / std::max(slope_of(from_states) + slope_of(from_draws), 0.5);
    if (std::abs(gap) < 1e-7) {
      break;
    }
  }
  const auto relative_variance = [](const std::vector<double>& values) {
    const double mean = mean_of(values);
    const auto count = static_cast<double>(values.size());
    // A variance from few draws is itself noisy; as with Student's t, intervals must widen for it.
    return (1 + (kurtosis / count)) * variance_of(values) / (mean * mean * count);
  };
  return {.log_constant = log_constant,
          .variance = relative_variance(from_draws) +
                      (inefficiency_of(from_states) * relative_variance(from_states))};
}

}  // namespace primejump
