#include <array>
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include <primejump/graphs/notation.hpp>

#include "engine/parameters/support.hpp"
#include "parameters/weighted_sample.hpp"

namespace primejump::test {
namespace {

ParameterTable summary_of(const Model& model, const Margins& margins, int draws = 0) {
  return summarise_parameters(draw_parameters(model, margins, {.draws = draws}), {});
}

TEST(ParameterDraws, MatchTheMomentsInTheManualOfBayesloglin) {
  const Table czech = example_table("czech");
  const auto names = czech.variable_names();
  const Model model = parse_model("[smoke,phys,protein][mental,phys][systol,protein]", names);
  const ParameterTable table = summary_of(model, margins_of(cells_of(czech).plus(1)), 10);
  const auto expect = [&](const std::vector<std::string>& term, double mean, double variance) {
    const Marginal& found = contrast_of(table.parameters, find_variables(term, names)).overall;
    EXPECT_NEAR(std::abs(found.mean), mean, 1e-7);
    EXPECT_NEAR(found.sd * found.sd, variance, 1e-9);
    EXPECT_EQ(found.mean_se, 0);
  };
  expect({"mental", "phys"}, 2.8012942, 0.014932109);
  expect({"systol", "protein"}, 0.3412027, 0.009099995);
  expect({"smoke", "phys", "protein"}, 0.0194745, 0.037264994);
}

TEST(ParameterDraws, GiveTheMomentsOfALogOddsRatio) {
  const ParameterTable table = summary_of(model_of(2, "ab"), dense_margins({2, 2}, {6, 5, 5, 2}));
  const Marginal& found = table.odds_ratios.at(0).overall;
  EXPECT_NEAR(found.mean, -0.8833333333, 1e-9);
  EXPECT_NEAR(found.sd * found.sd, 1.2689029341, 1e-9);
}

TEST(ParameterDraws, AgreeWithTheirClosedForms) {
  Random random(1, Purpose::chain, 0);
  const Margins margins = margins_of(random_cells({3, 2, 2, 3, 2}, 60, random).plus(2));
  const ParameterDraws draws = draw_parameters(model_of(5, "abc bcd be"), margins);
  const ParameterDraws::Family& family = draws.families.at(0);
  for (std::size_t place = 0; place < family.numbers.size(); ++place) {
    WeightedSample sample;
    for (const ParameterDraws::Draw& draw : draws.draws) {
      sample.add(draw.values[place], 1);
    }
    const WeightedSample::Moments moments = sample.moments();
    EXPECT_NEAR(moments.mean, family.means[place], 4 * std::sqrt(family.variances[place] / 4000));
    EXPECT_NEAR(moments.variance / family.variances[place], 1, 0.18);
  }
}

// Every generator's margin is Dirichlet, whatever the model.
TEST(ParameterDraws, GlueIntoDistributionsWithTheRightMargins) {
  Random random(2, Purpose::chain, 0);
  const Cells cells = random_cells({2, 3, 2, 2, 2, 2, 2}, 40, random).plus(1);
  for (const char* text :
       {"ab bc ca cd de ef fc fg", "abd bc ca de ef fd", "ab bc cd da ce de g"}) {
    const Model model = model_of(7, text);
    const ParameterDraws draws = draw_parameters(model, margins_of(cells), {.draws = 600});
    std::vector<Margins> drawn;
    drawn.reserve(draws.draws.size());
    for (const ParameterDraws::Draw& draw : draws.draws) {
      drawn.push_back(margins_of(probabilities_of(draws, draw)));
      ASSERT_NEAR(drawn.back().of({}).at(0), 1, 1e-9);
    }
    for (const VariableSet& generator : model.generators()) {
      WeightedSample sample;
      std::ranges::for_each(drawn,
                            [&](const Margins& one) { sample.add(one.of(generator)[0], 1); });
      const double mean = margins_of(cells).of(generator)[0] / 41;
      const double variance = mean * (1 - mean) / 42;
      EXPECT_NEAR(sample.moments().mean, mean, 5 * std::sqrt(variance / 600)) << text;
      EXPECT_NEAR(sample.moments().variance / variance, 1, 0.3) << text;
    }
  }
}

// Parameters from the prior, data from them, and their rank among the posterior's draws.
void expect_calibration(const Model& model, const Cells& prior) {
  constexpr int trials = 500;
  constexpr int bins = 5;
  const ParameterDraws truths = draw_parameters(model, margins_of(prior), {.draws = trials});
  std::vector<std::array<int, bins>> ranks(truths.families[0].numbers.size());
  Random random(3, Purpose::chain, 0);
  for (std::uint64_t seed = 10; const ParameterDraws::Draw& truth : truths.draws) {
    std::vector<double> cumulative = probabilities_of(truths, truth).values;
    std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
    Cells posterior = prior;
    for (int drawn = 0; drawn < 25; ++drawn) {
      const double point = random.uniform() * cumulative.back();
      ++posterior.values[std::ranges::lower_bound(cumulative, point) - cumulative.begin()];
    }
    const ParameterDraws draws =
        draw_parameters(model, margins_of(posterior), {.draws = (4 * bins) - 1, .seed = ++seed});
    for (std::size_t place = 0; place < ranks.size(); ++place) {
      ++ranks[place].at(std::ranges::count_if(draws.draws,
                                              [&](const ParameterDraws::Draw& draw) {
                                                return draw.values[place] < truth.values[place];
                                              }) /
                        4);
    }
  }
  for (const auto& counts : ranks) {
    double statistic = 0;
    for (const int count : counts) {
      statistic += std::pow(count - (double{trials} / bins), 2) / (double{trials} / bins);
    }
    EXPECT_LT(statistic, 23.5);  // Exceeded once in 10,000 times.
  }
}

TEST(ParameterDraws, AreCalibratedInADecomposableModel) {
  expect_calibration(model_of(4, "abc cd"), ramp({2, 3, 2, 2}, 0.02));
}

TEST(ParameterDraws, AreCalibratedInOtherModels) {
  expect_calibration(model_of(5, "ab bc cd da de"), Cells({2, 2, 3, 2, 2}).plus(4));
  expect_calibration(model_of(5, "ab bc ca cd de ec"), ramp({2, 2, 2, 2, 2}, 0.01));
}

// With two opposite corners empty, the parameters can move a long way without changing any margin.
// For large counts the sum of those two log probabilities is then the log of a gamma variate, whose
// shape is the sum of their prior counts, whatever the counts are.
TEST(ParameterDraws, MixWhereNoMarginShowsTheEmptyCells) {
  Cells cells({2, 2, 2});
  cells.values = {0, 1e6, 1e6, 1e6, 1e6, 1e6, 1e6, 0};
  const ParameterDraws draws = draw_parameters(model_of(3, "ab bc ca"), margins_of(cells.plus(1)));
  WeightedSample sample;
  for (const ParameterDraws::Draw& draw : draws.draws) {
    const std::vector<double> drawn = probabilities_of(draws, draw).values;
    sample.add(std::log(6e6 * (drawn.front() + drawn.back())), 1);
  }
  const WeightedSample::Moments moments = sample.moments();
  EXPECT_GT(moments.ess, 600);
  EXPECT_NEAR(moments.mean, -4.2274535, 0.5);              // digamma(1/4)
  EXPECT_NEAR(std::sqrt(moments.variance), 4.14697, 0.6);  // The root of trigamma(1/4).
}

TEST(ParameterDraws, AreFiniteUnderAVaguePriorAlone) {
  for (const char* text : {"abcd", "ab bc cd da", "ab bc ca cd"}) {
    const ParameterTable table =
        summary_of(model_of(4, text), uniform_margins({3, 2, 4, 2}, 1e-3), 200);
    for (const Contrast& parameter : table.parameters) {
      const Marginal& found = parameter.overall;
      EXPECT_TRUE(std::isfinite(found.mean + found.sd + found.lower + found.upper)) << text;
      EXPECT_GT(found.sd, 100) << text;
    }
  }
}

TEST(ParameterDraws, NeedNoJointTable) {
  constexpr int count = 150;
  std::vector<VariableSet> ring;
  ring.reserve(count);
  for (int variable = 0; variable < count; ++variable) {
    ring.push_back({variable, (variable + 1) % count});
  }
  // So long a ring is all but a chain, whose log odds ratios have the variance 4 trigamma(25).
  const ParameterTable table =
      summary_of(Model(count, ring), uniform_margins(std::vector(count, 2), 100), 200);
  double variance = 0;
  for (const Contrast& ratio : table.odds_ratios) {
    variance += ratio.overall.sd * ratio.overall.sd / count;
  }
  EXPECT_NEAR(variance, 0.16324, 0.008);
}

TEST(WeightedSample, GivesTheQuantilesOfAMixtureWithZero) {
  WeightedSample sample;
  for (int value = 0; value < 1000; ++value) {
    const int shuffled = ((value * 387) % 1000) - 100;
    sample.add(shuffled + 0.5, shuffled < 0 ? 9 : 1);
  }
  Marginal marginal;
  sample.set_quantiles(marginal);
  EXPECT_NEAR(marginal.lower, -95, 0.51);
  EXPECT_NEAR(marginal.upper, 855, 0.51);
  sample.set_quantiles(marginal, 0.1);
  EXPECT_NEAR(marginal.lower, -50, 0.51);
  EXPECT_EQ(marginal.median, 0);
  EXPECT_NEAR(marginal.upper, 450, 0.51);
}

}  // namespace
}  // namespace primejump::test
