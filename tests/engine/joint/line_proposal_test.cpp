#include "joint/line_proposal.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <primejump/samplers/log_math.hpp>

#include "numerics/multinomial.hpp"

namespace primejump::test {
namespace {

// Along the indicator of one cell the density is that of a log gamma variate, whose constant is
// known. The mean importance weight finds it only if draws and densities agree, and the weights are
// even only if the proposal is close.
TEST(LineProposal, FitsALogGammaDensityFromAnyStart) {
  Random random(1, Purpose::chain, 0);
  for (const double count : {1e-3, 0.02, 0.5, 3.0, 40.0, 1e7}) {
    for (const double miss : {-200.0, -4.0, 0.0, 0.3, 5.0}) {
      std::vector<double> counts(8);
      std::vector<double> log_means(8);
      std::vector<double> direction(8);
      counts[2] = count;
      log_means[2] = std::log(count) + miss;
      direction[2] = 1 / std::sqrt(count);
      const Line line(counts, log_means, direction, direction[2]);
      const LineProposal proposal(line, line.at(0));
      const double log_constant =
          log_gamma(count) - (count * log_means[2]) - std::log(direction[2]) - 7;
      constexpr int draws = 4000;
      double mean = 0;
      double mean_square = 0;
      for (int draw = 0; draw < draws; ++draw) {
        const double step = proposal.draw(random);
        ASSERT_LE(proposal.log_density(step), LineProposal::most_log_density);
        const double weight =
            std::exp(line.at(step).height - proposal.log_density(step) - log_constant);
        mean += weight / draws;
        mean_square += weight * weight / draws;
      }
      EXPECT_NEAR(mean, 1, 0.04) << count << ' ' << miss;
      EXPECT_LT(mean_square, 1.5) << count << ' ' << miss;
    }
  }
}

TEST(Multinomial, HasTheRightMeansAndVariances) {
  Random random(2, Purpose::chain, 0);
  const std::vector<double> weights{2, 0, 5, 3, 0};
  for (const double cases : {1.0, 7.0, 20.0, 1e9}) {
    constexpr int draws = 4000;
    std::vector<double> means(weights.size());
    std::vector<double> squares(weights.size());
    for (int draw = 0; draw < draws; ++draw) {
      std::vector<double> counts(weights.size());
      draw_multinomial(cases, weights, random,
                       [&](std::size_t index, double count) { counts[index] += count; });
      ASSERT_EQ(counts[0] + counts[2] + counts[3], cases);
      for (const int index : {0, 2, 3}) {
        const double share = weights[index] / 10;
        const double deviate =
            (counts[index] - (cases * share)) / std::sqrt(cases * share * (1 - share));
        means[index] += deviate / draws;
        squares[index] += deviate * deviate / draws;
      }
    }
    for (const int index : {0, 2, 3}) {
      EXPECT_NEAR(means[index], 0, 0.06) << cases;
      EXPECT_NEAR(squares[index], 1, 0.09) << cases;
    }
  }
}

}  // namespace
}  // namespace primejump::test
