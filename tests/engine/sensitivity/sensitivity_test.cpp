#include <nlohmann/json.hpp>

#include <primejump/io/analysis.hpp>
#include <primejump/io/report.hpp>
#include <primejump/sensitivity/search_alphas.hpp>

#include "engine/io/support.hpp"
#include "sensitivity/report.hpp"

namespace primejump {
namespace {

using Flip = Sensitivity::Flip;

Analysis czech(const std::string& alpha) {
  const std::vector<std::string> settings{"search.space=decomposable", "prior.models=uniform",
                                          "search.sampler=enumerate", alpha};
  return Analysis(load_config(PRIMEJUMP_SOURCE_DIR "/configs/data/czech.csv", settings));
}

TEST(Sensitivity, CzechSmokeAndSystolFlip) {
  const Analysis analysis = czech("prior.alpha=[1, 32]");
  const Result result = analysis.search();
  const Sensitivity::Term& edge = result.sensitivity.value().edges[2];
  ASSERT_EQ(edge.variables, result.edge("smoke", "systol").variables);
  EXPECT_NEAR(edge.estimates[0].probability, 0.39, 0.005);
  EXPECT_NEAR(edge.estimates[1].probability, 0.98, 0.005);
  EXPECT_EQ(edge.flip, Flip::yes);
  EXPECT_EQ(edge.estimates[0].probability, result.edge("smoke", "systol").probability);
  EXPECT_EQ(edge.estimates[1].probability,
            czech("prior.alpha=32").search().edge("smoke", "systol").probability);

  expect_parts(result.summary(), {"FLIPS  [smoke,systol]", "The best model changes."});
  expect_parts(sensitivity_csv(result), {"edge,\"[smoke,systol]\",32,0.9"});
  const auto json = nlohmann::json::parse(to_json(analysis.table(), result))["sensitivity"];
  EXPECT_EQ(json["edges"][2]["flips"], "yes");
  EXPECT_EQ(json["edges"][1]["flips"], "no");
  EXPECT_EQ(json["searches"][1]["converged"], true);
  EXPECT_EQ(json["models"][0]["rank"][0], 1);
}

// Two variables, whose edge has this probability.
Result with_edge(double probability, double se) {
  Result result;
  result.converged = true;
  result.edges = {{.variables = {0, 1}, .probability = probability, .probability_se = se}};
  result.models = {{Model(2, {{0, 1}}), probability, se}, {Model(2), 1 - probability, se}};
  std::ranges::sort(result.models, std::greater{}, &RankedModel::probability);
  return result;
}

TEST(Sensitivity, AFlipMustExceedTheStandardErrors) {
  for (const auto& [second, se, flip] :
       {std::tuple(0.55, 0.01, Flip::yes), std::tuple(0.55, 0.03, Flip::within_error),
        std::tuple(0.49, 0.03, Flip::no)}) {
    const Sensitivity sensitivity = compare_alphas(
        std::vector{1.0, 2.0}, std::vector{with_edge(0.2, se), with_edge(second, se)});
    EXPECT_EQ(sensitivity.edges[0].flip, flip);
    EXPECT_EQ(sensitivity.best_model_flip, flip);
  }
}

TEST(Sensitivity, SharesTheTimeAndReportsEachSearch) {
  std::stop_source source;
  const auto search = [&](std::size_t index, const SearchOptions& options, const Observer&) {
    EXPECT_EQ(options.seconds, 10);
    Result result = with_edge(0.3, 0);
    if (index == 1) {
      result.converged = false;
      result.verdict = "Too short.";
      source.request_stop();
    }
    return result;
  };
  const Result result = search_alphas(std::vector{1.0, 2.0, 4.0}, search, {.seconds = 30},
                                      {.stop = source.get_token()});
  EXPECT_EQ(result.sensitivity->searches.size(), 2);
  EXPECT_EQ(result.warnings.at(0), "At alpha 2: Too short.");
  EXPECT_EQ(result.stop_reason, StopReason::interrupted);
}

}  // namespace
}  // namespace primejump
