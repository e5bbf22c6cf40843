#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include <primejump/parameters/fit.hpp>

#include "engine/io/support.hpp"
#include "engine/parameters/support.hpp"
#include "parameters/mode.hpp"

namespace primejump::test {
namespace {

using testing::HasSubstr;

ModelFit fit_of(const std::string& name, const std::string& model,
                std::vector<std::string> settings = {}, const NamedTerms& margins = {}) {
  settings.insert(settings.begin(), "parameters.draws=400");
  return fit_model(example_analysis(name, settings), model, margins).value();
}

ModelFit fit_of(const Cells& cells, const std::string& model) {
  return fit_model(Analysis({.parameters = {.draws = 200}}, cells.table()), model).value();
}

TEST(FitModel, AgreesWithLoglinOfR) {
  struct Case {
    const char* table;
    const char* model;
    double deviance;
    double pearson;
    double df;
    double p_value;
  };
  for (const Case& known :
       {Case{"czech", ".^2", 47.350978757, 45.039018523, 42, 0.263425548},
        Case{"czech", "[smoke,phys,protein][mental,phys][systol,protein]", 78.619560386,
             76.772471754, 51, 0.007787645},
        Case{"czech", "[smoke,phys][mental,phys][mental,protein][smoke,systol,protein]",
             63.012828025, 61.764325951, 50, 0.102339531},
        Case{"haireyecolor", ".^2", 6.761250419, 6.869027239, 9, 0.661960808},
        Case{"rochdale", ".^2", 144.558014910, 258.654591775, 219, 0.999972426}}) {
    const ModelFit found = fit_of(known.table, known.model);
    EXPECT_NEAR(found.fit.deviance, known.deviance, 1e-6) << known.model;
    EXPECT_NEAR(found.fit.pearson, known.pearson, 1e-4) << known.model;
    EXPECT_EQ(found.fit.df, known.df);
    EXPECT_NEAR(found.fit.p_value.value_or(-1), known.p_value, 1e-7);
    EXPECT_TRUE(found.fit.mle_exists);
    double squares = 0;
    for (const FittedCell& cell : found.table.cells) {
      squares += cell.deviance_residual * cell.deviance_residual;
    }
    EXPECT_NEAR(squares, known.deviance, 1e-6);
  }
}

TEST(FitModel, FlagsAnEstimateThatDoesNotExist) {
  const ModelFit empty_margin = fit_of("titanic", ".^2");
  EXPECT_FALSE(empty_margin.fit.mle_exists);
  EXPECT_NEAR(empty_margin.fit.deviance, 116.588033, 1e-5);
  EXPECT_THAT(to_json(example_table("titanic"), empty_margin), HasSubstr("\"mle_exists\":false"));

  // Haberman's table has no empty margin. With other corners empty, the estimate exists.
  Cells cells({2, 2, 2});
  cells.values = {0, 5, 7, 3, 9, 4, 6, 0};
  const ModelFit hidden = fit_of(cells, ".^2");
  EXPECT_FALSE(hidden.fit.mle_exists);
  EXPECT_NEAR(hidden.fit.deviance, 0, 1e-5);
  cells.values = {0, 5, 7, 0, 9, 4, 6, 3};
  EXPECT_TRUE(fit_of(cells, ".^2").fit.mle_exists);
}

TEST(FitModel, KeepsItsPrecisionWithHugeCounts) {
  Cells cells = ramp({2, 2, 2});
  const ModelFit small = fit_of(cells, ".^2");
  std::ranges::for_each(cells.values, [](double& count) { count *= 1e10; });
  const ModelFit huge = fit_of(cells, ".^2");
  EXPECT_NEAR(huge.fit.deviance / small.fit.deviance, 1e10, 1e3);
  EXPECT_LT(huge.parameters.parameters.back().overall.sd, 1e-4);
  EXPECT_EQ(huge.table.check.value().p_value, 0);
}

TEST(FitModel, ChangesOnlyTheParametersWithTheBaseline) {
  const ModelFit usual = fit_of("haireyecolor", "[Hair,Eye][Hair,Sex]");
  const ModelFit moved =
      fit_of("haireyecolor", "[Hair,Eye][Hair,Sex]", {"parameters.baseline.Hair=Brown"});
  EXPECT_THAT(moved.parameters.variables[0].levels,
              testing::ElementsAre("Brown", "Black", "Blond", "Red"));
  const auto mean = [](const ModelFit& fit, int hair) {
    return contrast_of(fit.parameters.parameters, {0, 1}, {hair, 1}).overall.mean;
  };
  EXPECT_NEAR(mean(moved, 1), -mean(usual, 2), 1e-12);
  EXPECT_NEAR(mean(moved, 3), mean(usual, 3) - mean(usual, 2), 1e-12);
  EXPECT_NEAR(moved.fit.deviance, usual.fit.deviance, 1e-9);
  const FittedCell& brown = usual.table.cells[2];
  EXPECT_EQ(moved.table.cells[0].observed, brown.observed);
  EXPECT_NEAR(moved.table.cells[0].probability.mean, brown.probability.mean,
              0.3 * brown.probability.sd);
}

TEST(FitModel, GivesAnOddsRatioInEachStratum) {
  Cells cells({2, 2, 2, 2});
  cells.values = {400, 100, 100, 400, 100, 300, 300, 100, 400, 100, 100, 400, 100, 300, 300, 100};
  const ModelFit fit = fit_of(cells, "[a,b,c][c,d]");
  const std::vector<Contrast>& ratios = fit.parameters.odds_ratios;
  EXPECT_EQ(ratios[0].conditional_on, (CellPattern{{2, 0}}));
  EXPECT_NEAR(odds_ratio(ratios[0].overall.median), 16, 0.6);
  EXPECT_EQ(ratios[1].conditional_on, (CellPattern{{2, 1}}));
  EXPECT_NEAR(odds_ratio(ratios[1].overall.median), 1.0 / 9, 0.005);
  EXPECT_TRUE(contrast_of(ratios, {2, 3}).conditional_on.empty());
}

TEST(FitModel, FitsAndChecksAnyMargin) {
  const ModelFit fit = fit_of("czech", "[smoke,phys][phys,mental]", {},
                              {{"smoke", "mental"}, {"systol", "protein"}});
  // The mean of a decomposable model's cell is the product of its cliques' over its separators'.
  const Margins table = margins_of(cells_of(example_table("czech")).plus(1));
  double mean = 0;
  for (const std::size_t phys : {0, 1}) {
    mean += table.of({0, 2})[2 * phys] * table.of({1, 2})[2 * phys] / table.of({2})[phys] / 1842;
  }
  const Marginal& found = fit.margins.at(0).cells.at(0).probability;
  EXPECT_NEAR(found.mean, mean, 0.2 * found.sd);
  EXPECT_NEAR((found.upper - found.lower) / found.sd, 3.92, 0.5);
  EXPECT_GT(fit.margins[0].check.value().p_value, 0.1);
  EXPECT_LT(fit.margins[1].check.value().p_value, 0.05);
  EXPECT_LT(fit.table.check.value().p_value, 0.01);
  // A replicated deviance is about chi-square, on one less than the cells.
  EXPECT_NEAR(fit.margins[0].check.value().replicated, 3, 0.5);
}

TEST(FitModel, DoesNotDependOnTheThreads) {
  const auto json_with = [](int threads) {
    const Analysis analysis({.search = {.threads = threads}, .parameters = {.draws = 1100}},
                            example_table("czech"));
    return to_json(analysis.table(),
                   fit_model(analysis, "(smoke + phys + mental)^2 + phys*systol").value());
  };
  EXPECT_EQ(json_with(1), json_with(8));
}

TEST(FitModel, SavesItsFiles) {
  const Scratch scratch;
  const Analysis analysis = example_analysis("haireyecolor", {"parameters.draws=50"});
  const auto save_fit = [&](const char* model) {
    return save(analysis, fit_model(analysis, model).value(), scratch / "fit",
                OutputFiles::Overwrite::same_analysis);
  };
  save_fit("Hair*Eye");
  EXPECT_EQ(std::ranges::count(scratch.read("fit/parameter_draws.csv"), '\n'), 51);
  EXPECT_EQ(std::ranges::count(scratch.read("fit/cells.csv"), '\n'), 33);
  EXPECT_THAT(scratch.read("fit/odds_ratios.csv"), HasSubstr("\"Hair=Blond, Eye=Brown\""));
  EXPECT_THAT(refusal([&] { return save_fit("Hair*Sex"); }), HasSubstr("--overwrite"));
}

TEST(FitModel, NamesWhatItRefuses) {
  const auto refused = [](const char* setting) {
    return refusal([=] { return fit_of("titanic", "Sex*Age", {setting}); });
  };
  EXPECT_THAT(refused("parameters.baseline.Age=Chlid"), HasSubstr("Did you mean 'Child'"));
  EXPECT_THAT(refused("parameters.baseline.Aeg=Child"), HasSubstr("Aeg"));
  EXPECT_THAT(refused("parameters.draws=3"), HasSubstr("parameters.draws"));
  EXPECT_THAT(refused("search.score=pseudo"), HasSubstr("conjugate"));
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(fit_model(example_analysis("czech"), ".^2", {}, stop.get_token()));
}

TEST(FitTable, GetsTheSameByNewtonAndByProportionalFitting) {
  const Margins margins = margins_of(ramp({3, 2, 4, 2}));
  Design design;
  design.assign(model_of(4, "ab bc cd da").generators(), margins.levels);
  const TableFit newton = fit_table(design, margins, {});
  std::vector<double> parameters(newton.parameters.size());
  parameters.front() = newton.parameters.front();
  ASSERT_TRUE(fit_proportionally(design, margins, parameters, {}));
  EXPECT_THAT(parameters, testing::Pointwise(testing::DoubleNear(1e-7), newton.parameters));
}

}  // namespace
}  // namespace primejump::test
