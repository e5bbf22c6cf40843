#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include <boost/random/binomial_distribution.hpp>

#include <primejump/samplers/random.hpp>

namespace primejump {

/// Shares out a whole number of cases in proportion to the weights, and calls `take(index, count)`
/// for each share that is not empty. An index can come more than once.
template <class Take>
void draw_multinomial(double cases, std::span<const double> weights, Random& random, Take take) {
  double rest = std::reduce(weights.begin(), weights.end());
  auto left = static_cast<std::int64_t>(cases);
  std::size_t first = 0;
  // Up to about here, drawing the cases one by one is quicker than a binomial for each share.
  constexpr std::int64_t few = 8;
  for (; left > few && first + 1 < weights.size(); ++first) {
    const double share = weights[first] < rest ? weights[first] / rest : 1;
    if (const auto count = boost::random::binomial_distribution<std::int64_t>(left, share)(random);
        count > 0) {
      take(first, static_cast<double>(count));
      left -= count;
    }
    rest -= weights[first];
  }
  if (left > few) {
    take(first, static_cast<double>(left));
    return;
  }
  for (; left > 0; --left) {
    std::size_t index = first;
    double place = rest * random.uniform();
    while (index + 1 < weights.size() && place >= weights[index]) {
      place -= weights[index++];
    }
    take(index, 1.0);
  }
}

}  // namespace primejump
