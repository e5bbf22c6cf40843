#include <primejump/evidence/evidence.hpp>

#include <algorithm>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/samplers/log_math.hpp>

#include "engine/evidence/oracles.hpp"

namespace primejump::test {
namespace {

Evidence evidence_of(const Table& table, const Model& model, double alpha,
                     const CompareOptions& options = {.verify = false}) {
  return compare(*conjugate_score(table, {.alpha = alpha}), {&model, 1}, options)
      .models.front()
      .evidence;
}

double naive_fast_evidence(const Cells& cells, const Model& model, double alpha) {
  return naive_fast_constant(cells.plus(alpha), model) -
         naive_fast_constant(Cells(cells.levels).plus(alpha), model);
}

struct Example {
  Cells cells;
  Model model;
  double alpha;
};

Example random_example(Random& random) {
  std::vector<int> levels(3 + random.below(3));
  const int count = static_cast<int>(levels.size());
  std::ranges::generate(levels, [&] { return 2 + random.below(count == 3 ? 3 : 2); });
  std::vector<VariableSet> generators(count + random.below(count));
  for (VariableSet& generator : generators) {
    const int size = count > 3 && random.below(4) == 0 ? 3 : 2;
    while (generator.size() < size) {
      generator.insert(random.below(count));
    }
  }
  const int cases = 10 << random.below(8);
  return {.cells = random_cells(levels, cases, random),
          .model = Model(count, generators),
          .alpha = std::pow(10, random.below(4) - 1)};
}

TEST(Evidence, OfDecomposableModelsIsExact) {
  const Table table = ramp({3, 3}).table();
  const Evidence saturated = evidence_of(table, model_of(2, "ab"), 1, {});
  EXPECT_NEAR(saturated.log_evidence, -110.9746786473, 1e-9);
  EXPECT_EQ(saturated.grade, Grade::exact);
  EXPECT_EQ(saturated.log_evidence_se, 0);
  EXPECT_NEAR(evidence_of(table, model_of(2, "a b"), 1).log_evidence, -101.1763379169, 1e-9);
}

// Whatever the model, one case is equally likely to fall in any cell. Nothing in the fast grade
// knows that, so this checks both integrals.
TEST(Evidence, OfOneCaseIsOneOverTheNumberOfCells) {
  Cells cells({3, 2, 2, 3});
  cells.values[17] = 1;
  for (const char* text : {"ab bc cd ad", "ab ac ad bc bd cd", "abc abd cd"}) {
    const Evidence found =
        evidence_of(cells.table(), model_of(4, text), 1, {.standard_error = 0.03});
    EXPECT_EQ(found.grade, Grade::verified);
    EXPECT_LE(found.log_evidence_se, 0.03);
    EXPECT_NEAR(found.log_evidence, -std::log(36), 4 * found.log_evidence_se) << text;
  }
}

// With alpha equal to the number of cells, the posterior table is the ramp.
TEST(Evidence, SplitsAtSeparatorsInsideAGenerator) {
  const Table table = ramp({2, 2, 2, 2}).plus(-16).table();
  const auto log_beta = [](double cells) {
    return (cells * log_gamma(16 / cells)) - log_gamma(16);
  };
  const double triangle = common_odds_constant(Cells({2, 2, 2}).plus(16));
  EXPECT_NEAR(evidence_of(table, model_of(4, "bc ac abd"), 16, {}).log_evidence,
              -357.2967209794 - (triangle + log_beta(8) - log_beta(4)), 1e-4);
  EXPECT_NEAR(evidence_of(table, model_of(4, "ab bc ac ad bd"), 16, {}).log_evidence,
              -358.1269080075 - ((2 * triangle) - log_beta(4)), 1e-4);
}

TEST(Evidence, MatchesTheReference) {
  struct Known {
    const char* table;
    const char* model;
    double verified;
    double fast;
  };
  const std::vector<Known> known{
      {"czech", "ace bc de f", -6732.459258, -6732.459258},
      {"czech", "ac ae bc be de f", -6728.113, -6728.073007},
      {"czech", "ac ad ae bc ce de f", -6725.404, -6725.038936},
      {"czech", "ab ac ad ae af bc bd be bf cd ce cf de df ef", -6755.186, -6752.24309},
      {"rochdale", "acg adg bdh be ce ef fg", -2681.829, -2681.761471},
      {"rochdale", "ac ad ae ag bdh be ce cg dg ef fg", -2675.042, -2674.392668},
      {"titanic", "ab ac ad bc bd cd", -5280.727, -5279.432201},
  };
  for (const Known& row : known) {
    SCOPED_TRACE(row.model);
    const Table table = example_table(row.table);
    const Evidence found = evidence_of(table, model_of(table.variable_count(), row.model), 1, {});
    EXPECT_NE(found.grade, Grade::fast);
    EXPECT_NEAR(found.log_evidence, row.verified, 0.05);
    EXPECT_NEAR(found.fast_log_evidence, row.fast, 1e-5);
  }
}

TEST(Evidence, FastGradeMatchesTheDesignMatrix) {
  Random random(1, Purpose::resampling, 0);
  int approximate = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const auto [cells, model, alpha] = random_example(random);
    const Evidence found = evidence_of(cells.table(), model, alpha);
    EXPECT_NEAR(found.log_evidence, naive_fast_evidence(cells, model, alpha), 1e-6) << trial;
    EXPECT_EQ(found.grade, model.is_decomposable() ? Grade::exact : Grade::fast) << trial;
    approximate += found.grade == Grade::fast ? 1 : 0;
  }
  EXPECT_GT(approximate, 30);
}

/// With the variables, their levels and the rows in a random order.
std::pair<Table, Model> shuffled(const Table& table, const Model& model, Random& random) {
  const auto permutation = [&](std::size_t size) {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    return order;
  };
  const std::vector<int> places = permutation(table.variable_count());
  const std::vector<int> rows = permutation(table.counts().size());
  std::vector<Variable> variables(places.size());
  std::vector<std::vector<Table::Level>> columns(places.size());
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    variables[places[variable]] = table.variables()[variable];
    const std::vector<int> codes = permutation(table.variables()[variable].levels.size());
    for (const int row : rows) {
      columns[places[variable]].push_back(codes[table.column(variable)[row]]);
    }
  }
  std::vector<double> counts(rows.size());
  std::ranges::transform(rows, counts.begin(), [&](int row) { return table.counts()[row]; });
  std::vector<VariableSet> generators;
  for (const VariableSet& generator : model.generators()) {
    VariableSet& moved = generators.emplace_back();
    for (const int variable : generator) {
      moved.insert(places[variable]);
    }
  }
  return {Table(variables, columns, counts), Model(model.variable_count(), generators)};
}

TEST(Evidence, DoesNotDependOnCodingOrOrder) {
  Random random(2, Purpose::resampling, 0);
  for (int trial = 0; trial < 60; ++trial) {
    const auto [cells, model, alpha] = random_example(random);
    const auto [other_table, other_model] = shuffled(cells.table(), model, random);
    EXPECT_NEAR(evidence_of(other_table, other_model, alpha).log_evidence,
                evidence_of(cells.table(), model, alpha).log_evidence, 1e-6)
        << trial;
  }
}

// This covers what single integrals don't: pooled batches, and stopping on the estimated error.
TEST(Evidence, StandardErrorsCoverTheTruth) {
  constexpr int seeds = 100;
  Random random(3, Purpose::resampling, 0);
  const Cells cells = random_cells({2, 2, 3}, 12, random);
  const double truth =
      common_odds_constant(cells.plus(1)) - common_odds_constant(Cells(cells.levels).plus(1));
  double covered = 0;
  double mean_square = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const Evidence found = evidence_of(cells.table(), model_of(3, "ab bc ac"), 1,
                                       {.seed = seed, .standard_error = 0.04, .threads = 1});
    const double square = std::pow((found.log_evidence - truth) / found.log_evidence_se, 2);
    covered += square < 4 ? 1.0 / seeds : 0;
    mean_square += square / seeds;
  }
  EXPECT_GT(covered, 0.885);
  EXPECT_NEAR(mean_square, 1, 0.45);
}

TEST(Compare, SharedIntegralsCancelInABayesFactor) {
  Random random(4, Purpose::resampling, 0);
  const Cells cells = random_cells({3, 2, 3, 2}, 50, random);
  const std::vector models{model_of(4, "ab bc ac"), model_of(4, "ab bc ac cd")};
  const Comparison found =
      compare(*conjugate_score(cells.table()), models, {.standard_error = 0.05});
  ASSERT_EQ(found.bayes_factors.size(), 1U);
  EXPECT_GT(found.models[0].evidence.log_evidence_se, 0);
  EXPECT_EQ(found.bayes_factors[0].log_bayes_factor_se, 0);
  EXPECT_NEAR(found.bayes_factors[0].log_bayes_factor,
              naive_fast_evidence(cells, model_of(4, "c d"), 1) -
                  naive_fast_evidence(cells, model_of(4, "cd"), 1),
              1e-7);

  const ModelEvidence& split = found.models[1];
  ASSERT_EQ(split.components.size(), 2U);
  ASSERT_EQ(split.separators.size(), 1U);
  EXPECT_EQ(split.separators[0].component.variables, VariableSet{2});
  EXPECT_NEAR(split.components[0].evidence.log_evidence +
                  split.components[1].evidence.log_evidence -
                  split.separators[0].evidence.log_evidence,
              split.evidence.log_evidence, 1e-9);
}

TEST(Compare, GivesTheSameAtAnyNumberOfThreads) {
  const Table table = example_table("haireyecolor");
  const auto at = [&](int threads) {
    return evidence_of(table, model_of(3, "ab bc ac"), 1,
                       {.standard_error = 0.03, .threads = threads})
        .log_evidence;
  };
  const double alone = at(1);
  EXPECT_EQ(at(2), alone);
  EXPECT_EQ(at(8), alone);
}

TEST(Compare, FallsBackOnAPredictionAfterAStopRequest) {
  const std::stop_source source;
  source.request_stop();
  const Model model = model_of(4, "ab ac ad bc bd cd");
  const Comparison found = compare(*conjugate_score(example_table("titanic")), {&model, 1},
                                   {.stop = source.get_token()});
  const Evidence& evidence = found.models.front().evidence;
  EXPECT_TRUE(found.interrupted);
  EXPECT_EQ(evidence.grade, Grade::fast);
  EXPECT_LT(evidence.log_evidence_se, 1);
  EXPECT_NEAR(evidence.log_evidence, -5280.727, 2 * evidence.log_evidence_se);
}

TEST(Compare, RefusesAModelOfOtherVariables) {
  const Model model = model_of(3, "ab");
  EXPECT_THROW(static_cast<void>(compare(*conjugate_score(ramp({2, 2}).table()), {&model, 1})),
               InputError);
}

}  // namespace
}  // namespace primejump::test
