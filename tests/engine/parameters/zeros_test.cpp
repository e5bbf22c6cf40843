#include <algorithm>
#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include <primejump/parameters/fit.hpp>
#include <primejump/parameters/predict.hpp>

#include "engine/parameters/support.hpp"

namespace primejump::test {
namespace {

Analysis titanic(std::vector<std::string> settings = {}) {
  settings.insert(settings.end(),
                  {"data.structural_zeros=[{Class: Crew, Age: Child}]", "parameters.draws=400"});
  return example_analysis("titanic", settings);
}

// From R's glm on the 28 possible cells.
TEST(ParametersWithZeros, FitAgreesWithGlmOfR) {
  struct Case {
    const char* model;
    double deviance;
    double df;
    int unidentified;
  };
  for (const Case& known :
       {Case{"Class+Sex+Age+Survived", 1127.743714, 21, 0},
        Case{"Class*Age+Class*Sex+Sex*Survived", 248.265904, 15, 1},
        Case{"Class*Sex+Sex*Age+Class*Survived", 531.479992, 14, 0},
        Case{"Class*Age+Class*Sex+Sex*Survived+Age*Survived", 237.257733, 14, 1}}) {
    for (const char* baseline : {"{}", "{Class: Crew, Age: Child}"}) {
      const ModelFit found =
          fit_model(titanic({std::string("parameters.baseline=").append(baseline)}), known.model)
              .value();
      EXPECT_NEAR(found.fit.deviance, known.deviance, 1e-4) << known.model;
      EXPECT_EQ(found.fit.df, known.df);
      EXPECT_TRUE(found.fit.mle_exists);
      EXPECT_EQ(std::ssize(found.warnings), known.unidentified);
      EXPECT_EQ(std::ssize(found.parameters.parameters), found.fit.parameter_count);
      ASSERT_EQ(found.table.cells.size(), 28);
      double total = 0;
      for (const FittedCell& cell : found.table.cells) {
        total += cell.probability.mean;
        EXPECT_NEAR(cell.probability.mean, cell.expected / 2201, 0.003) << known.model;
      }
      EXPECT_NEAR(total, 1, 1e-9);
    }
  }
}

/// b is asked only if a is 1, and is otherwise at level 0. So a follows from b.
Analysis skip_pattern() {
  Cells cells({2, 3, 2});
  cells.values = {300, 0, 0, 200, 0, 100, 100, 0, 0, 200, 0, 400};
  return {{.parameters = {.draws = 2000}},
          cells.table({.impossible = {{{0, 0}, {1, 1}}, {{0, 0}, {1, 2}}, {{0, 1}, {1, 0}}}})};
}

TEST(ParametersWithZeros, AreThoseOfTheModelThatWasGiven) {
  const ModelFit fit = fit_model(skip_pattern(), "b*c").value();
  EXPECT_EQ(fit.fit.df, 0);
  EXPECT_EQ(fit.parameters.parameters.size(), 5);
  EXPECT_NEAR(contrast_of(fit.parameters.parameters, {1, 2}, {1, 1}).overall.mean, std::log(3),
              0.02);
  EXPECT_NEAR(contrast_of(fit.parameters.parameters, {1, 2}, {2, 1}).overall.mean, std::log(12),
              0.02);
  // No level of a allows b both its baseline and another level.
  EXPECT_TRUE(fit.parameters.odds_ratios.empty());
}

TEST(ParametersWithZeros, AreAveragedOverModels) {
  const Analysis analysis = titanic();
  Result result = analysis.search();
  average_parameters(result, *analysis.problem().score, analysis.config().search, {.draws = 400});
  const ParameterTable& averaged = result.parameters.value();
  for (const Contrast& parameter : averaged.parameters) {
    EXPECT_TRUE(std::isfinite(parameter.overall.sd));
    const auto is_same = [&](const Contrast& ratio) {
      return ratio.variables == parameter.variables && ratio.levels == parameter.levels;
    };
    EXPECT_EQ(parameter.is_odds_ratio, std::ranges::any_of(averaged.odds_ratios, is_same));
  }
  EXPECT_FALSE(averaged.odds_ratios.empty());
  for (const Contrast& ratio : averaged.odds_ratios) {
    EXPECT_FALSE(ratio.variables == VariableSet({0, 2}) && ratio.levels.front() == 3);
  }
}

TEST(ParametersWithZeros, PredictNoImpossibleCell) {
  const Analysis analysis = skip_pattern();
  NewRows rows{.targets = {1}, .given = {0}, .columns = {{0, 1}, {}, {}}, .counts = {1, 1}};
  for (const char* text : {"a b c", "ac b", "bc a"}) {
    const std::vector<WeightedModel> models{{model_of(3, text), 1}};
    EXPECT_THAT(
        predict(analysis, models, rows).value().probabilities,
        testing::Pointwise(testing::DoubleNear(1e-3), {1.0, 0.0, 0.0, 0.0, 4.0 / 9, 5.0 / 9}));
  }
  rows.columns[1] = {1, 1};
  EXPECT_THROW(check(analysis, rows), InputError);
}

// A model's predictions keep the posterior table's margins on its generators.
TEST(ParametersWithZeros, PredictFromAComponentThatOnlyATieHolds) {
  const Analysis analysis = titanic();
  const std::vector<WeightedModel> models{{Model(4), 1}};
  const NewRows rows{.targets = {0}, .columns = {{}, {}, {}, {}}, .counts = {1}};
  EXPECT_NEAR(predict(analysis, models, rows).value().probabilities.back(),
              (885 + (1.0 / 7)) / 2202, 1e-6);
}

}  // namespace
}  // namespace primejump::test
