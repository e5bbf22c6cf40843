#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include <boost/math/special_functions/beta.hpp>

#include "engine/prior/support.hpp"
#include "prior/log_gamma_sum.hpp"

namespace primejump {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// The log of a ratio of two gammas is the logit of a beta.
TEST(LogGammaSum, MatchesTheBetaDistributionAtAnyShapes) {
  for (const double first : {0.02, 0.5, 3.0, 400.0, 1e7}) {
    for (const double second : {0.03, 1.0, 25.0, 1e6}) {
      const LogGammaSum sum({{first, 1}, {second, -1}});
      for (const double probability : {0.001, 0.025, 0.5, 0.9}) {
        const double logit = sum.quantile(probability);
        const double smaller = 1 / (1 + std::exp(std::abs(logit)));
        EXPECT_NEAR(logit < 0 ? boost::math::ibeta(first, second, smaller)
                              : boost::math::ibetac(second, first, smaller),
                    probability, 1e-8)
            << first << ' ' << second;
      }
    }
  }
  // With tiny shapes it is a Laplace distribution.
  EXPECT_NEAR(LogGammaSum({{1e-9, 1}, {1e-9, -1}}).quantile(0.025) * 1e-9, std::log(0.05), 1e-6);
}

// The spina bifida model of section 5.1, with (t00, t01, t10, t11) = (6, 5, 5, 2).
PriorOptions spina_bifida(double s_a) {
  return {.hyperparameters = {{ones("a"), s_a}, {ones("b"), 7}, {ones("c"), 7}, {ones("bc"), 2}}};
}

TEST(PriorMoments, SectionFiveOne) {
  const Table data = shaped({2, 2, 2});
  const PriorDescription prior = described(spina_bifida(8.5), 18, data, "[a][b,c]");
  const PriorParameter pair = parameter_in(prior, {{1, 1}, {2, 1}});
  EXPECT_NEAR(*pair.odds_ratio_mean, 0.75, 1e-10);
  EXPECT_NEAR(*pair.odds_ratio_variance, (6.0 * 7 * 2 * 3 / 144) - (0.75 * 0.75), 1e-10);
  EXPECT_NEAR(pair.value->mean, -0.8833333333, 1e-9);
  EXPECT_NEAR(std::pow(pair.value->sd, 2), 1.2689029341, 1e-9);
  for (const int variable : {0, 1, 2}) {
    EXPECT_NEAR(*parameter_in(prior, {{variable, 1}}).odds_ratio_mean, 1, 1e-10);
  }
  const auto odds_of_a = [&](double s_a) {
    return described(spina_bifida(s_a), 18, data, "[b,c]").parameters[0];
  };
  EXPECT_EQ(odds_of_a(17).odds_ratio_mean, infinity);
  EXPECT_NEAR(*odds_of_a(16).odds_ratio_mean, 16, 1e-9);
  EXPECT_EQ(odds_of_a(16).odds_ratio_variance, infinity);
}

TEST(PriorMoments, PerksHasNoMeanOddsRatio) {
  const PriorDescription prior = described({}, 1, shaped({3, 2, 2}), "[a][b,c]");
  EXPECT_DOUBLE_EQ(parameter_in(prior, {{0, 2}}).s, 1.0 / 3);
  EXPECT_DOUBLE_EQ(parameter_in(prior, {{1, 1}, {2, 1}}).s, 1.0 / 4);
  for (const PriorParameter& parameter : prior.parameters) {
    EXPECT_EQ(parameter.odds_ratio_mean, infinity);
    EXPECT_EQ(parameter.odds_ratio_variance, infinity);
    EXPECT_EQ(parameter.value->mean, 0);
  }
}

TEST(PriorMoments, HyperDirichletOfTheRamp) {
  const auto cell = [](const char* a, const char* b) { return NamedCell{{"a", a}, {"b", b}}; };
  const PriorOptions ramp{.hyperparameters = {{{{"a", "1"}}, 15},
                                              {{{"a", "2"}}, 24},
                                              {{{"b", "1"}}, 15},
                                              {{{"b", "2"}}, 18},
                                              {cell("1", "1"), 5},
                                              {cell("1", "2"), 6},
                                              {cell("2", "1"), 8},
                                              {cell("2", "2"), 9}}};
  const auto law = *described(ramp, 45, shaped({3, 3, 2}), "[a,b][b,c]").hyper_dirichlet;
  const auto clique =
      std::ranges::find(law.cliques, VariableSet{0, 1}, &DirichletMargin::variables);
  for (int index = 0; const double count : {1, 4, 7, 2, 5, 8, 3, 6, 9}) {
    EXPECT_NEAR(clique->counts[index++], count, 1e-10);
  }
  ASSERT_EQ(law.separators.size(), 1);
  EXPECT_NEAR(law.separators[0].counts[0], 12, 1e-10);
}

TEST(PriorMoments, AStructuralZeroTakesACellOutOfItsClique) {
  const Table data = shaped({2, 2, 2}, {.impossible = {{{0, 1}, {1, 1}}}});
  const PriorDescription prior = described({}, 9, data, "[a,b][c]");
  EXPECT_NEAR(parameter_in(prior, {{0, 1}}).odds_ratio_mean.value(), 3.0 / 2, 1e-12);
  EXPECT_FALSE(parameter_in(prior, {{0, 1}, {1, 1}}).value);
  const PriorDescription apart = described({}, 9, data, "[a][b][c]");
  EXPECT_FALSE(apart.parameters[0].value || apart.hyper_dirichlet);
  EXPECT_TRUE(apart.parameters[2].value);
}

// In [a,b][b,c], the odds of b at a = c = 0 are its odds at a = 0 times P(c=0|b=1) / P(c=0|b=0).
TEST(PriorMoments, ASeparatorsParameterMatchesSimulation) {
  const PriorOptions chosen{.parameters = {{ones("b"), 0.5}, {ones("ab"), 1}, {ones("bc"), -2}}};
  const PriorDescription prior = described(chosen, 5, shaped({2, 2, 2}), "[a,b][b,c]");
  const auto& cliques = prior.hyper_dirichlet->cliques;
  const auto& first = cliques[cliques[0].variables.contains(0) ? 0 : 1].counts;
  const auto& second = cliques[cliques[0].variables.contains(0) ? 1 : 0].counts;
  const Marginal value = *parameter_in(prior, {{1, 1}}).value;
  std::mt19937_64 random(1);
  const auto gamma = [&](double shape) { return std::gamma_distribution(shape)(random); };
  const auto baseline = [&](int b) { return 1 / (1 + (gamma(second[2 + b]) / gamma(second[b]))); };
  constexpr int draws = 50'000;
  double below = 0;
  double above = 0;
  double square = 0;
  for (int draw = 0; draw < draws; ++draw) {
    const double theta = std::log(gamma(first[2]) / gamma(first[0]) * baseline(1) / baseline(0));
    below += theta < value.lower ? 1 : 0;
    above += theta > value.upper ? 1 : 0;
    square += std::pow((theta - value.mean) / value.sd, 2);
  }
  EXPECT_NEAR(below / draws, 0.025, 0.003);
  EXPECT_NEAR(above / draws, 0.025, 0.003);
  EXPECT_NEAR(square / draws, 1, 0.04);
}

// Up to a constant, I of all pairs of three binary variables is the integral of the product of
// Gamma(t + iw) over the even cells and Gamma(t - iw) over the odd ones. If the two have the same
// whole counts, it is a product of |Gamma(t + iw)|^2, which is elementary.
double triangle_constant(const std::vector<int>& counts) {
  double sum = 0;
  for (int step = 0; step < 4000; ++step) {
    const double w = (step + 0.5) * 0.005;
    double product = 1;
    for (const int count : counts) {
      product *= std::numbers::pi * w / std::sinh(std::numbers::pi * w);
      for (int below = 1; below < count; ++below) {
        product *= (below * below) + (w * w);
      }
    }
    sum += product;
  }
  return sum;
}

TEST(PriorMoments, NonDecomposableMomentsMatchTheIntegral) {
  // Adding 2 to s_ab moves the cells of both slices of c by 1.
  for (const int count : {2, 30}) {
    const PriorDescription prior = described({}, 8 * count, shaped({2, 2, 2}), "[a,b][b,c][a,c]");
    const PriorParameter pair = parameter_in(prior, {{0, 1}, {1, 1}});
    const double square = triangle_constant({count + 1, count + 1, count - 1, count - 1}) /
                          triangle_constant({count, count, count, count});
    EXPECT_NEAR((*pair.odds_ratio_variance + std::pow(*pair.odds_ratio_mean, 2)) / square, 1,
                count == 2 ? 1e-6 : 0.04);
    EXPECT_NEAR(pair.value->mean, 0, 4 * pair.value->mean_se);
    EXPECT_FALSE(pair.is_exact || prior.hyper_dirichlet);
  }
}

// Every margin has room for s_ab - so (5.2) would be finite - but the triangle has none: it needs
// s_ab + s_ac - s_bc < s_a.
TEST(PriorMoments, AMomentCanBeInfiniteThoughEveryMarginAllowsIt) {
  const auto pair_at = [](double s_bc) {
    const PriorOptions options{.hyperparameters = {{ones("a"), 20},
                                                   {ones("b"), 20},
                                                   {ones("c"), 20},
                                                   {ones("ab"), 14},
                                                   {ones("ac"), 14},
                                                   {ones("bc"), s_bc}}};
    return parameter_in(described(options, 40, shaped({2, 2, 2}), "[a,b][b,c][a,c]"),
                        {{0, 1}, {1, 1}});
  };
  EXPECT_EQ(pair_at(9).odds_ratio_mean, infinity);
  EXPECT_LT(pair_at(9.1).odds_ratio_mean.value(), infinity);
  EXPECT_EQ(pair_at(10).odds_ratio_variance, infinity);
  EXPECT_LT(pair_at(10.1).odds_ratio_variance.value(), infinity);
}

}  // namespace
}  // namespace primejump
