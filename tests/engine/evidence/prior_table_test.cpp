#include <algorithm>
#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/evidence/evidence.hpp>
#include <primejump/samplers/log_math.hpp>
#include <primejump/search/search.hpp>

#include "engine/evidence/oracles.hpp"
#include "engine/evidence/searches.hpp"
#include "evidence/verifier.hpp"

namespace primejump::test {
namespace {

double sum_of(const Cells& cells) { return std::reduce(cells.values.begin(), cells.values.end()); }

ConjugateOptions options_of(const Cells& prior) {
  return {.alpha = sum_of(prior),
          .prior_table = {{{VariableSet::first(prior.variable_count()), prior.values}}}};
}

/// log I of a positive table, by the route of a sampler that carries the parameters.
Evidence prior_constant(const Cells& prior, std::string_view text) {
  const ConjugateScore score(prior.table(), options_of(prior));
  const Decomposition pieces = decompose(model_of(prior.variable_count(), text));
  double fast = 0;
  for (const Component& component : pieces.components) {
    fast += score.log_prior_constant(component);
  }
  for (const VariableSet& separator : pieces.separators) {
    fast -= score.log_prior_constant({separator});
  }
  Verifier verifier(score, 1, true, Verifier::Sides::prior);
  const Parts parts = verifier.enrol({&pieces.components, 1}).front();
  const std::vector<double> effects(verifier.integral_count(), 1);
  while (verifier.refine(effects, Verifier::Aim::coverage, 1e7, {})) {
  }
  while (standard_error(verifier.errors(parts)) > 0.005 &&
         verifier.refine(effects, Verifier::Aim::precision, 1e7, {})) {
  }
  return {.log_evidence = fast - verifier.correction(parts),
          .log_evidence_se = standard_error(verifier.errors(parts))};
}

void expect_constant(const Cells& prior, std::string_view text, double truth, double error = 1e-8) {
  const Evidence found = prior_constant(prior, text);
  EXPECT_LE(found.log_evidence_se, 0.005) << text;
  EXPECT_NEAR(found.log_evidence, truth, 4 * std::hypot(found.log_evidence_se, error)) << text;
}

TEST(PriorTable, GivesTheKnownConstantsOfDecomposableModels) {
  Cells single({2});
  single.values = {2, 3};
  expect_constant(single, "a", -std::log(12));
  expect_constant(ramp({3, 2, 3}, 0.25), "ab bc", -114.2041271858);
  expect_constant(ramp({3, 2, 3}, 0.25), "a bc", -116.0160018360);
  expect_constant(ramp({3, 2, 3}, 0.25), "a b c", -117.2173102337);
}

TEST(PriorTable, GivesTheKnownConstantsOfOtherModels) {
  expect_constant(Cells({2, 2, 2}).plus(1), "ab bc ac", 12.2028511890);
  expect_constant(ramp({2, 2, 2}), "ab bc ac", -68.1306533402);
  expect_constant(Cells({2, 2, 2, 2}).plus(1), "ab bc cd ad", 16.0700017002);
  expect_constant(ramp({2, 2, 2, 2}), "ab bc cd ad", -358.5119985655);
  expect_constant(ramp({2, 2, 2, 2}), "bc ac abd", -357.2967209794);
  expect_constant(ramp({2, 2, 2, 2}), "ab bc ac ad bd", -358.1269080075);
}

// Splitting at abc, which is complete in the graph but no generator, would give -542.221.
TEST(PriorTable, IsNotSplitAtASeparatorOutsideEveryGenerator) {
  Cells cells({2, 2, 2, 2, 2});
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    const int product = cells.level(cell, 0) * cells.level(cell, 1) * cells.level(cell, 2);
    cells.values[cell] =
        cells.level(cell, 3) == product && cells.level(cell, 4) == product ? 21 : 1;
  }
  expect_constant(cells, "ab ac ad ae bc bd be cd ce", -542.631, 0.002);
  EXPECT_EQ(decompose(model_of(5, "abc ad ae bd be cd ce")).separators,
            std::vector<VariableSet>({{0, 1, 2}}));
}

TEST(PriorTable, HasConstantsThatDoNotDependOnTheBaseline) {
  const Cells cells = ramp({3, 2, 2}, 0.1);
  Cells rotated = cells;
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    const int moved = ((cells.level(cell, 0) + 1) % 3) + (3 * (1 - cells.level(cell, 1))) +
                      (6 * cells.level(cell, 2));
    rotated.values[moved] = cells.values[cell];
  }
  expect_constant(rotated, "ab bc", prior_constant(cells, "ab bc").log_evidence);
  const Evidence found = prior_constant(cells, "ab bc ac");
  expect_constant(rotated, "ab bc ac", found.log_evidence, found.log_evidence_se);
}

Cells prior_cells(const std::vector<int>& levels, const ConjugateOptions& options) {
  Cells cells(levels);
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    cells.values[cell] = 1;
    for (const auto& [variables, weights] : options.prior_table.blocks) {
      int own = 0;
      for (int stride = 1; const int variable : variables) {
        own += stride * cells.level(cell, variable);
        stride *= levels[variable];
      }
      cells.values[cell] *= weights[own];
    }
  }
  const double scale = options.alpha / sum_of(cells);
  std::ranges::for_each(cells.values, [=](double& value) { value *= scale; });
  return cells;
}

TEST(PriorTable, FastGradeMatchesTheDesignMatrix) {
  const std::vector<int> levels{2, 3, 2, 2, 3};
  Random random(1, Purpose::resampling, 0);
  const Cells data = random_cells(levels, 150, random);
  const ConjugateOptions options{
      .alpha = 5, .prior_table = {{{{1, 3}, {1, 2, 7, 4, 0.5, 1}}, {{4}, {3, 1, 2}}}}};
  const Cells prior = prior_cells(levels, options);
  const auto score = conjugate_score(data.table(), options);
  for (const char* text : {"a b c d e", "abd ce", "ab bc cd ad", "ac ce ae bd", "abcde",
                           "ab ac ad ae bc bd be cd ce de", "abc bcd cde ae"}) {
    const Model model = model_of(5, text);
    EXPECT_NEAR(compare(*score, {&model, 1}, {.verify = false}).models[0].evidence.log_evidence,
                naive_fast_constant(data.plus(prior), model) - naive_fast_constant(prior, model),
                1e-7)
        << text;
  }
}

// Two different cases have the evidence share * share' / (alpha (alpha + 1)).
TEST(PriorTable, ScoresAMarginFarTooLargeToList) {
  constexpr int count = 1200;
  std::vector<Variable> variables;
  const std::vector<std::vector<Table::Level>> columns(count, {0, 1});
  variables.reserve(count);
  for (int variable = 0; variable < count; ++variable) {
    variables.push_back({std::to_string(variable), {"no", "yes"}});
  }
  const auto score = conjugate_score(Table(variables, columns, {1, 1}),
                                     {.alpha = 3, .prior_table = {{{{5, 900}, {1, 2, 3, 4}}}}});
  EXPECT_NEAR(score->log_evidence({VariableSet::first(count).without(900)}),
              std::log(0.4 * 0.6 * 3 / 4) - (2 * (count - 2) * std::log(2)), 1e-9);
}

// The two triangles are isomorphic, but only one has the variable whose prior is uneven.
TEST(PriorTable, SharesNoConstantBetweenVariablesThatDiffer) {
  Cells data({2, 2, 2, 2});
  data.values[5] = 1;
  const auto score = conjugate_score(data.table(), {.prior_table = {{{{0}, {30, 1}}}}});
  const std::vector models{model_of(4, "ab bc ac"), model_of(4, "bc cd bd")};
  const Comparison found = compare(*score, models);
  const Cells prior = prior_cells({2, 2, 2}, {.prior_table = {{{{0}, {30, 1}}}}});
  Cells posterior = prior;
  ++posterior.values[5];
  EXPECT_NEAR(found.models[0].evidence.log_evidence,
              common_odds_constant(posterior) - common_odds_constant(prior) - std::log(2), 1e-3);
  EXPECT_NEAR(found.models[1].evidence.log_evidence, -std::log(31 * 8), 1e-6);
}

TEST(PriorTable, SearchesMatchBruteForce) {
  const std::vector<int> levels{2, 2, 3};
  Random random(4, Purpose::resampling, 0);
  const Cells data = random_cells(levels, 40, random);
  const ConjugateOptions options{.alpha = 4, .prior_table = {{{{0, 2}, {1, 5, 2, 2, 6, 1}}}}};
  const Cells prior = prior_cells(levels, options);
  expect_searches_match(conjugate_score(data.table(), options), [&](const Model& model) {
    return model == model_of(3, "ab bc ac")
               ? common_odds_constant(data.plus(prior)) - common_odds_constant(prior)
               : naive_fast_constant(data.plus(prior), model) - naive_fast_constant(prior, model);
  });
}

TEST(PriorTable, IsChecked) {
  const Table table = ramp({2, 3}).table();
  const double infinity = std::numeric_limits<double>::infinity();
  for (const PriorTable& shape :
       {PriorTable{{{{0}, {1, 2, 3}}}}, PriorTable{{{{2}, {1, 2}}}}, PriorTable{{{{}, {1}}}},
        PriorTable{{{{0}, {1, 0}}}}, PriorTable{{{{0}, {1, -1}}}},
        PriorTable{{{{0}, {1, infinity}}}}, PriorTable{{{{0}, {std::nan(""), 1}}}},
        PriorTable{{{{0}, {1, 1e-200}}}},
        PriorTable{{{{0}, {1, 2}}, {{0, 1}, {1, 2, 3, 4, 5, 6}}}}}) {
    EXPECT_THROW(static_cast<void>(conjugate_score(table, {.prior_table = shape})), SettingError);
  }
}

}  // namespace
}  // namespace primejump::test
