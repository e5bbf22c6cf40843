#include <cmath>

#include <gmock/gmock.h>

#include <primejump/io/report.hpp>
#include <primejump/primejump.hpp>

#include "engine/parameters/decomposable_oracle.hpp"

namespace primejump::test {
namespace {

TEST(AverageParameters, AgreesWithASumOverEveryModel) {
  Random random(5, Purpose::chain, 0);
  const Cells cells = random_cells({2, 2, 2, 2}, 70, random);
  const Result result = Analysis({.conjugate = {.alpha = 4},
                                  .problem = {.space = Space::decomposable},
                                  .parameters = {.draws = 1000}},
                                 cells.table())
                            .search();
  ASSERT_EQ(result.models.size(), 61);
  const std::vector<Contrast>& parameters = result.parameters.value().parameters;
  EXPECT_GE(parameters.size(), 12);
  for (const Contrast& parameter : parameters) {
    double mean = 0;
    double probability = 0;
    for (const RankedModel& ranked : result.models) {
      mean += ranked.probability * mean_parameter(ranked.model, cells.plus(4), parameter.variables);
      probability += ranked.model.contains(parameter.variables) ? ranked.probability : 0;
    }
    EXPECT_NEAR(parameter.probability, probability, 0.005);
    EXPECT_NEAR(parameter.overall.mean, mean, 0.01);
    if (probability > 0.1) {
      EXPECT_NEAR(parameter.given_inclusion.mean, mean / probability, 0.02);
    }
  }
}

// A third of the draws have the edge, but only a quarter of the weight.
Result reweighted_result() {
  Result result;
  result.draws.resize(2);
  for (int draw = 0; draw < 2000; ++draw) {
    result.draws[draw % 2].push_back({.model = model_of(2, draw % 3 == 0 ? "ab" : "a b"),
                                      .log_weight = std::log(draw % 3 == 0 ? 1 : 1.5)});
  }
  return result;
}

TEST(AverageParameters, RespectsTheWeightsOfTheDraws) {
  Cells cells({2, 2});
  cells.values = {399, 99, 99, 399};
  Result result = reweighted_result();
  average_parameters(result, *conjugate_score(cells.table(), {.alpha = 4}), {}, {.draws = 2000});
  const ParameterTable& table = result.parameters.value();
  const Contrast& edge = table.parameters.at(2);
  const double mean = 2 * (boost::math::digamma(400.0) - boost::math::digamma(100.0));
  const double variance = 0.025106;  // Twice trigamma(400) + trigamma(100).
  EXPECT_NEAR(edge.probability, 0.25, 1e-3);
  EXPECT_NEAR(edge.given_inclusion.mean, mean, 1e-9);
  EXPECT_NEAR(edge.overall.mean, mean / 4, 0.002);
  EXPECT_NEAR(edge.overall.sd, std::sqrt((variance / 4) + (3 * mean * mean / 16)), 0.002);
  EXPECT_EQ(edge.overall.lower, 0);
  EXPECT_EQ(edge.overall.median, 0);
  EXPECT_NEAR(edge.overall.upper, mean + (1.2816 * std::sqrt(variance)), 0.03);
  EXPECT_NEAR(edge.given_inclusion.lower, mean - (1.96 * std::sqrt(variance)), 0.05);
  double drawn = 0;
  for (const ParameterRow& row : table.draws) {
    drawn += std::exp(row.log_weight) * row.values.at(2) / 2000;
  }
  EXPECT_NEAR(drawn, mean / 4, 0.01);
}

TEST(AverageParameters, IsPartOfEveryConjugateSearch) {
  const Analysis analysis = example_analysis("czech", {"search.steps=3000", "search.verify=false"});
  const Result result = analysis.search();
  const ParameterTable& table = result.parameters.value();
  EXPECT_GE(table.draws.size(), 400);
  EXPECT_NEAR(std::abs(contrast_of(table.parameters, {1, 2}).overall.mean), 2.8, 0.05);
  const Contrast& edge = contrast_of(table.odds_ratios, {0, 3});
  EXPECT_EQ(edge.probability, result.edge("smoke", "systol").probability);
  EXPECT_EQ(edge.conditional_on.at(4), 0);
  EXPECT_THAT(result.summary(), testing::HasSubstr("mental=1, phys=1"));
  EXPECT_THAT(to_json(analysis.table(), result), testing::HasSubstr("\"given_inclusion\""));
  for (const char* setting : {"parameters.draws=0", "search.score=pseudo"}) {
    EXPECT_FALSE(example_analysis("czech", {"search.steps=200", "search.verify=false", setting})
                     .search()
                     .parameters);
  }
}

TEST(AverageParameters, ClaimsNoSpreadFromAFewDraws) {
  const Result result =
      example_analysis("czech", {"search.space=decomposable", "parameters.draws=200"}).search();
  int rare = 0;
  for (const Contrast& parameter : result.parameters.value().parameters) {
    EXPECT_FALSE(parameter.given_inclusion.sd == 0);
    EXPECT_TRUE(std::isfinite(parameter.overall.sd));
    rare += std::isnan(parameter.given_inclusion.lower) ? 1 : 0;
  }
  EXPECT_GT(rare, 0);
}

TEST(AverageParameters, CountsAsInterruptedAfterAStop) {
  const Analysis analysis =
      example_analysis("czech", {"search.space=decomposable", "parameters.draws=0"});
  Result result = analysis.search();
  const std::stop_source stop;
  stop.request_stop();
  average_parameters(result, *analysis.problem().score, {}, {}, stop.get_token());
  EXPECT_EQ(result.stop_reason, StopReason::interrupted);
}

TEST(WeightedModels, StandForTheWholePosterior) {
  const Result result = example_analysis("czech", {"search.space=decomposable", "output.models=2",
                                                   "search.steps=20000", "parameters.draws=0"})
                            .search();
  ASSERT_GT(result.unlisted_probability, 0.4);
  double total = 0;
  double edge = 0;
  for (const auto& [model, weight] : weighted_models(result)) {
    total += weight;
    edge += model.contains({0, 3}) ? weight : 0;
  }
  EXPECT_NEAR(total, 1, 1e-9);
  EXPECT_NEAR(edge, result.edge("smoke", "systol").probability, 0.04);
}

}  // namespace
}  // namespace primejump::test
