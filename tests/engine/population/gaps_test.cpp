#include <boost/math/special_functions/digamma.hpp>

#include <primejump/parameters/fit.hpp>
#include <primejump/parameters/impute.hpp>

#include "engine/population/support.hpp"

namespace primejump::test {
namespace {

constexpr Table::Level gap = Holes::missing;

Counts complete_cases() { return {5, 1, 2, 3}; }
std::vector<Row> gappy_rows() {
  return {{1, gap}, {1, gap}, {1, gap}, {gap, 1}, {gap, 0}, {0, gap}};
}

/// Posterior means over both models of two variables, by a sum over every completion.
struct Truth {
  double interaction = 0;
  /// Of b = 1 given a = 1.
  double prediction = 0;
  /// That the first incomplete case has b = 1.
  double imputed = 0;
};

Truth sum_over_completions() {
  const std::vector<Row> rows = gappy_rows();
  Truth truth;
  double total = 0;
  double given = 0;
  for (unsigned way = 0; way < 1U << rows.size(); ++way) {
    Counts full = complete_cases();
    for (unsigned index = 0; const Row& row : rows) {
      const unsigned level = (way >> index++) & 1U;
      ++full[row[0] == gap ? level + (2 * row[1]) : row[0] + (2 * level)];
    }
    const double joined = std::exp(log_dirichlet(full, 3));
    const double apart = std::exp(log_dirichlet(full, 1) + log_dirichlet(full, 2));
    const auto digamma = [&](unsigned cell) {
      return boost::math::digamma(shape_of(full, 3, cell));
    };
    total += joined + apart;
    truth.interaction += joined * (digamma(0) + digamma(3) - digamma(1) - digamma(2));
    truth.prediction +=
        (joined * shape_of(full, 3, 3)) +
        (apart * shape_of(full, 1, 1) * shape_of(full, 2, 2) / shape_of(full, 0, 0));
    given += (joined + apart) * shape_of(full, 1, 1);
    truth.imputed += (joined + apart) * (way & 1U);
  }
  return {truth.interaction / total, truth.prediction / given, truth.imputed / total};
}

class Gaps : public testing::TestWithParam<Sampler> {
 public:
  static Config config() {
    Config config = quick_config();
    config.search.sampler = GetParam();
    config.problem.prior = ModelPrior::uniform();
    config.parameters.draws = 4000;
    return config;
  }
};

TEST_P(Gaps, AveragesPredictionsAndImputationsMatchASumOverCompletions) {
  const Truth truth = sum_over_completions();
  const Analysis analysis(config(), binary_table(complete_cases(), {}, gappy_rows()));
  const Result result = analysis.search();
  expect_parts(result.summary(), {"6 missing values"});
  const Marginal interaction = result.parameters.value().parameters.back().overall;
  EXPECT_NEAR(interaction.mean, truth.interaction, 4 * interaction.mean_se);
  EXPECT_LT(interaction.mean_se, 0.06);

  const NewRows row{.targets = {1}, .given = {0}, .columns = {{1}, {gap}}, .counts = {1}};
  EXPECT_NEAR(predict(analysis, result, row).value().probabilities[1], truth.prediction, 0.02);
  constexpr int count = 1000;
  double imputed = 0;
  for (const auto imputations = impute(analysis, result, row, count).value();
       const Imputation& imputation : imputations) {
    imputed += imputation.levels.at(0)[1];
  }
  EXPECT_NEAR(imputed / count, truth.imputed, 0.06);
}

// The pattern is monotone, so P(a) and P(b | a) have independent beta posteriors.
TEST_P(Gaps, FitRespectsZerosAndBaselines) {
  Config moved = config();
  moved.parameters.baseline = {{"a", "1"}};
  const Table table = binary_table({5, 1, 0, 3}, {.impossible = {{{0, 0}, {1, 1}}}},
                                   {{1, gap}, {1, gap}, {0, gap}});
  const Analysis analysis(moved, table);
  const ModelFit fit = fit_model(analysis, "[a,b]").value();
  EXPECT_EQ(fit.fit.df, 0);
  ASSERT_EQ(fit.parameters.parameters.size(), 2);
  const Marginal b = fit.parameters.parameters[1].overall;
  EXPECT_NEAR(b.mean, boost::math::digamma(10.0 / 3) - boost::math::digamma(4.0 / 3),
              4 * b.mean_se);
  ASSERT_EQ(fit.table.cells.size(), 3);
  EXPECT_NEAR(fit.table.cells[1].probability.mean, (6 + (1.0 / 3)) / 13, 0.015);

  const NewRows rows{.columns = {{0, gap}, {gap, 1}}, .counts = {50, 50}};
  for (const auto imputations = impute(analysis, analysis.search(), rows, 5).value();
       const Imputation& imputation : imputations) {
    EXPECT_EQ(imputation.levels, (std::vector<Row>{{0, 0}, {1, 1}}));
  }
}

INSTANTIATE_TEST_SUITE_P(Samplers, Gaps, testing::Values(Sampler::joint, Sampler::collapsed));

// Only b has gaps, so the likelihood ratio of independence is that of the complete cases.
TEST(GapsFit, TheDevianceIsThatOfWhatWasSeen) {
  const Table table = binary_table(complete_cases(), {}, {{1, gap}, {1, gap}, {0, gap}});
  const ModelFit fit = fit_model(Analysis(quick_config(), table), "[a][b]").value();
  const double expected = 2 * ((5 * std::log(55.0 / 42)) + std::log(11.0 / 24) +
                               (2 * std::log(22.0 / 35)) + (3 * std::log(33.0 / 20)));
  EXPECT_NEAR(fit.fit.deviance, expected, 1e-3);
  EXPECT_EQ(fit.fit.df, 1);
  EXPECT_FALSE(fit.table.check);
  expect_parts(fit.summary(), {"no residuals"});
}

}  // namespace
}  // namespace primejump::test
