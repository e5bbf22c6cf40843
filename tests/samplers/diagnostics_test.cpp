#include <primejump/samplers/diagnostics.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace primejump {
namespace {

using Chains = std::vector<std::vector<double>>;
/// Maps a draw of the chain with the given number, counted from 1.
using Shape = std::function<double(double, int)>;

// The series here are those of data/diagnostics.R.
const std::map<std::string, Shape> shapes{
    {"continuous", [](double x, int) { return x; }},
    {"skewed", [](double x, int) { return std::exp(4 * x) - 7000; }},
    {"shifted", [](double x, int chain) { return chain == 1 ? x + 1 : x; }},
    {"widened", [](double x, int chain) { return x * chain; }},
    {"tied", [](double x, int) { return std::floor(4 * x); }},
    {"binary", [](double x, int) { return x > 0.1; }},
    {"rare", [](double x, int) { return x > 0.9; }},
    {"two_valued", [](double x, int) { return x > 0 ? -3.5 : 2.25; }},
    {"stuck_binary", [](double x, int chain) { return x > 0 || chain == 1; }},
    {"stuck_continuous", [](double x, int chain) { return chain == 1 ? 0.1 : x; }},
};

Chains autoregress(const Shape& shape, int chain_count, int draws, double memory, int seed) {
  std::minstd_rand random(seed);
  Chains chains(chain_count);
  for (int chain = 0; chain < chain_count; ++chain) {
    double state = 0;
    for (int draw = 0; draw < draws; ++draw) {
      state = memory * state + (static_cast<double>(random()) / std::minstd_rand::modulus - 0.5);
      chains[chain].push_back(shape(state, chain + 1));
    }
  }
  return chains;
}

TEST(Diagnostics, MatchThePosteriorPackage) {
  std::ifstream file(PRIMEJUMP_SOURCE_DIR "/tests/samplers/data/diagnostics.txt");
  std::string line;
  std::getline(file, line);
  int cases = 0;
  for (; std::getline(file, line); ++cases) {
    SCOPED_TRACE(line);
    std::string shape;
    int chain_count = 0;
    int draws = 0;
    double memory = 0;
    double seed = 0;
    double rhat = 0;
    double ess = 0;
    double error = 0;
    std::istringstream fields(line);
    ASSERT_TRUE(fields >> shape >> chain_count >> draws >> memory >> seed >> rhat >> ess >> error);

    const Chains chains = autoregress(shapes.at(shape), chain_count, draws, memory, seed);
    const Convergence convergence = diagnose(chains);
    EXPECT_NEAR(convergence.rhat.value_or(0) / rhat, 1, 1e-9);
    EXPECT_NEAR(convergence.ess.value_or(0) / ess, 1, 1e-9);
    EXPECT_NEAR(standard_error_of_mean(chains) / error, 1, 1e-9);
  }
  EXPECT_GE(cases, 60);
}

TEST(Diagnostics, TwoErrorIntervalsCoverTheMeanOfAnIndicator) {
  const Shape positive = [](double x, int) { return x > 0; };
  constexpr int runs = 400;
  int covered = 0;
  for (int run = 1; run <= runs; ++run) {
    const Chains chains = autoregress(positive, 4, 500, 0.8, 1000003 * run);
    double mean = 0;
    for (const auto& chain : chains) {
      mean += std::reduce(chain.begin(), chain.end()) / 2000;
    }
    covered += std::abs(mean - 0.5) < 2 * standard_error_of_mean(chains) ? 1 : 0;
  }
  EXPECT_NEAR(static_cast<double>(covered) / runs, 0.95, 0.03);
}

TEST(Diagnostics, AreUndefinedForConstantDraws) {
  const Chains chains(3, std::vector(101, -6728.11));
  EXPECT_FALSE(diagnose(chains).rhat);
  EXPECT_FALSE(diagnose(chains).ess);
  EXPECT_EQ(standard_error_of_mean(chains), 0);
}

TEST(Diagnostics, ExposeChainsStuckAtDifferentValues) {
  for (const double third : {0.1, 0.7}) {
    const Chains chains{std::vector(2000, 0.1), std::vector(2000, 0.3), std::vector(2000, third)};
    EXPECT_EQ(diagnose(chains).rhat, std::numeric_limits<double>::infinity());
    // Every autocorrelation is 1, which leaves about one draw per chain.
    EXPECT_NEAR(diagnose(chains).ess.value_or(0), 3, 0.02);
    EXPECT_GT(standard_error_of_mean(chains), 0.05);
  }
}

TEST(Diagnostics, UseTheBulkRhatWhenFoldingLeavesNothing) {
  // Half of the draws are ones. Within each half chain the variance is 1/4; between them, 1/8.
  const Chains chains{{0, 0, 0, 1, 1, 1, 1, 0}};
  EXPECT_DOUBLE_EQ(diagnose(chains).rhat.value_or(0), std::sqrt(0.75 + 0.5));
}

TEST(Diagnostics, CopeWithTooFewDraws) {
  for (const Chains& chains : {Chains{}, Chains{{}, {}}, Chains{{1}}, Chains{{1, 2, 3}}}) {
    EXPECT_FALSE(diagnose(chains).rhat);
    EXPECT_FALSE(diagnose(chains).ess);
  }
  EXPECT_EQ(standard_error_of_mean(Chains{{}, {}}), 0);
  EXPECT_DOUBLE_EQ(standard_error_of_mean(Chains{{1, 2, 3}}), 1);

  const Chains four{{1, 2, 4, 3}};
  EXPECT_TRUE(diagnose(four).rhat);
  EXPECT_FALSE(diagnose(four).ess);
}

TEST(Diagnostics, GiveAnErrorWhenOnlyTheMiddleDrawDiffers) {
  const Chains chains{{0, 0, 0, 1, 0, 0, 0}};
  EXPECT_FALSE(diagnose(chains).rhat);
  EXPECT_DOUBLE_EQ(standard_error_of_mean(chains), 1.0 / 7);
}

TEST(Diagnostics, DoNotRankDrawsThatAreNotNumbers) {
  EXPECT_FALSE(diagnose(Chains{{1, 2, std::nan(""), 4, 5, 6}}).rhat);
}

TEST(Diagnostics, RefuseChainsOfUnequalLength) {
  const Chains chains{{1, 2, 3, 4}, {1, 2, 3}};
  EXPECT_THROW((void)diagnose(chains), std::invalid_argument);
  EXPECT_THROW((void)standard_error_of_mean(chains), std::invalid_argument);
}

}  // namespace
}  // namespace primejump
