#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/samplers/leaps.hpp>
#include <primejump/search/search.hpp>

#include "engine/evidence/tables.hpp"
#include "numerics/multinomial.hpp"

namespace primejump::test {
namespace {

constexpr std::array spaces{Space::decomposable, Space::graphical, Space::hierarchical};

double probability_of(const Model& model, const Result& result) {
  const auto listed = std::ranges::find(result.models, model, &RankedModel::model);
  return listed == result.models.end() ? 0 : listed->probability;
}

/// Within four of the standard errors that the two report.
void expect_agreement(const Result& joint, const Result& truth) {
  for (std::size_t edge = 0; edge < truth.edges.size(); ++edge) {
    const double error =
        std::hypot(joint.edges[edge].probability_se, truth.edges[edge].probability_se);
    EXPECT_LT(error, 0.025);
    EXPECT_NEAR(joint.edges[edge].probability, truth.edges[edge].probability, (4 * error) + 1e-3);
  }
  const RankedModel& best = joint.models.front();
  EXPECT_NEAR(best.probability, probability_of(best.model, truth),
              (4 * std::hypot(best.probability_se, truth.models.front().probability_se)) + 1e-3);
}

TEST(Joint, AgreesWithEnumerationOnRandomTables) {
  const std::array shapes{std::vector{2, 2, 2, 2}, std::vector{3, 2, 3}, std::vector{2, 3, 2, 2}};
  for (int trial = 0; trial < 9; ++trial) {
    SCOPED_TRACE(trial);
    Random random(trial, Purpose::resampling, 0);
    const int cases = std::array{12, 60, 150}.at(trial / 3);
    const Problem problem{
        .space = spaces.at((trial + (trial / 3)) % 3),
        .score = conjugate_score(random_cells(shapes.at(trial % 3), cases, random).table(),
                                 {.alpha = trial % 2 == 0 ? 1.0 : 6.0})};
    expect_agreement(sample(problem, {.sampler = Sampler::joint, .tolerance = 0.015}),
                     sample(problem, {.sampler = Sampler::enumerate}));
  }
}

TEST(Joint, HoldsAtHugeCountsAndUnderAnExpertsTable) {
  Cells cells({2, 2, 2});
  cells.values = {4e9, 2e9, 2e9, 1.00032e9, 4e9, 2e9, 2e9, 1.00032e9};
  const Problem problem{
      .space = Space::hierarchical,
      .score =
          conjugate_score(cells.table(), {.alpha = 3, .prior_table = {{{{0, 1}, {1, 2, 3, 9}}}}})};
  const Result truth = sample(problem, {.sampler = Sampler::enumerate});
  ASSERT_GT(truth.edges[0].probability, 0.05);
  expect_agreement(sample(problem, {.sampler = Sampler::joint, .steps = 30'000}), truth);
}

// The fast grade's prior constant is 0.18 too small for each hollow triangle.
TEST(Joint, VerifiesThePriorConstantsOnCzech) {
  const Problem problem{.space = Space::hierarchical,
                        .score = conjugate_score(example_table("czech")),
                        .prior = ModelPrior::uniform()};
  const Result joint = sample(problem, {.sampler = Sampler::joint, .tolerance = 0.008});
  const Result collapsed = sample(problem, {.tolerance = 0.008});
  EXPECT_TRUE(joint.converged) << joint.verdict;
  EXPECT_TRUE(joint.reweighted);
  EXPECT_LT(joint.unverified_probability, 0.02);
  expect_agreement(joint, collapsed);
  const RankedModel& best = collapsed.models.front();
  const auto same = std::ranges::find(joint.models, best.model, &RankedModel::model);
  ASSERT_NE(same, joint.models.end());
  EXPECT_EQ(same->evidence.grade, Grade::verified);
  EXPECT_NEAR(same->evidence.log_evidence, best.evidence.log_evidence, 0.05);
}

TEST(Joint, LeapsToAnInteractionThatNoMarginShows) {
  Cells cells({2, 2, 2, 2, 2});
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    cells.values[cell] = std::popcount(cell % 16) % 2 == 0 ? 900 : 300;
  }
  for (const Space space : spaces) {
    const Result result = sample({.space = space, .score = conjugate_score(cells.table())},
                                 {.sampler = Sampler::joint, .steps = 8000, .verify = false});
    EXPECT_EQ(result.models.front().model, model_of(5, "abcd"));
  }
}

// Data drawn from the prior: among the edges that get about probability p, a share p must be real.
TEST(Joint, IsCalibratedOnDataFromThePrior) {
  constexpr double alpha = 4;
  const std::array models{model_of(3, "a"),     model_of(3, "ab"),    model_of(3, "ac"),
                          model_of(3, "bc"),    model_of(3, "ab ac"), model_of(3, "ab bc"),
                          model_of(3, "ac bc"), model_of(3, "abc")};
  Random random(5, Purpose::resampling, 0);
  // Residuals that are plain and that are weighted by the probability, with their variances.
  std::array<double, 2> sums{};
  std::array<double, 2> variances{};
  for (int trial = 0; trial < 160; ++trial) {
    const Model& truth = models.at(trial % models.size());
    // Each variable in turn, given its neighbours among those before it in a perfect order.
    std::vector<int> order{0, 1, 2};
    if (truth == models[6]) {
      order = {2, 0, 1};
    }
    std::vector<double> probabilities(8, 1);
    for (unsigned before = 0; const int variable : order) {
      unsigned family = 1U << variable;
      for (const int other : order) {
        family |= truth.contains({variable, other}) ? before & (1U << other) : 0;
      }
      std::array<double, 8> gammas{};
      std::ranges::generate(gammas, [&] {
        return std::exp(random.log_gamma_variate(alpha / (1U << std::popcount(family))));
      });
      for (unsigned cell = 0; cell < 8; ++cell) {
        const double own = gammas.at(cell & family);
        probabilities[cell] *= own / (own + gammas.at((cell ^ (1U << variable)) & family));
      }
      before |= 1U << variable;
    }
    Cells cells({2, 2, 2});
    draw_multinomial(40, probabilities, random,
                     [&](std::size_t cell, double count) { cells.values[cell] += count; });
    const Result result = sample(
        {.space = Space::decomposable, .score = conjugate_score(cells.table(), {.alpha = alpha})},
        {.sampler = Sampler::joint, .chains = 1, .steps = 1500, .threads = 1});
    for (const Inclusion& edge : result.edges) {
      const std::array weights{1.0, edge.probability - 0.5};
      for (const int test : {0, 1}) {
        sums.at(test) +=
            weights.at(test) * ((truth.contains(edge.variables) ? 1 : 0) - edge.probability);
        variances.at(test) +=
            std::pow(weights.at(test), 2) * edge.probability * (1 - edge.probability);
      }
    }
  }
  EXPECT_LT(std::abs(sums[0]), 3 * std::sqrt(variances[0]));
  EXPECT_LT(std::abs(sums[1]), 3 * std::sqrt(variances[1]));
}

TEST(Joint, DependsOnTheSeedAlone) {
  const Problem problem{.score = conjugate_score(example_table("czech"))};
  const auto run = [&](int threads) {
    return sample(problem,
                  {.sampler = Sampler::joint, .steps = 5000, .verify = false, .threads = threads});
  };
  const Result first = run(1);
  const Result second = run(8);
  for (std::size_t edge = 0; edge < first.edges.size(); ++edge) {
    EXPECT_EQ(first.edges[edge].probability, second.edges[edge].probability);
  }
}

TEST(Joint, RefusesWhatItCannotHold) {
  const Table table = example_table("rochdale");
  const SearchOptions options{.sampler = Sampler::joint};
  EXPECT_THROW(check({.score = pseudo_score(table)}, options), SettingError);
  EXPECT_THROW(check({.score = conjugate_score(table, {.max_cells = 255})}, options), SettingError);
  EXPECT_NO_THROW(check({.score = conjugate_score(table, {.max_cells = 256})}, options));
  EXPECT_THROW(check({.score = conjugate_score(Cells({40, 30}).plus(1200).table())}, options),
               SettingError);
}

TEST(Joint, LeavesAStartThatIsTooLarge) {
  const Result result = sample(
      {.space = Space::hierarchical,
       .score = conjugate_score(Cells({11, 11, 11}).plus(1331).table())},
      {.sampler = Sampler::joint, .start = "a*b*c", .chains = 1, .steps = 40, .verify = false});
  EXPECT_LT(result.models.front().model.order(), 3);
}

TEST(Leap, UndoesItselfAndStaysInTheSpace) {
  for (const Space kind : spaces) {
    const ModelSpace space(kind, 4, {.required = {{0, 1}}, .forbidden = {{1, 2, 3}}});
    const std::vector<Model> models = enumerate_models(space, 200).value_or(std::vector<Model>());
    Random random(3, Purpose::chain, 0);
    const auto any = [&] { return models[random.below(static_cast<int>(models.size()))]; };
    const ModelPrior prior;
    const Target target{.space = &space, .prior = &prior};
    for (int trial = 0; trial < 200; ++trial) {
      const std::array chosen{any(), any(), any()};
      Leaps leaps;
      leaps.add(chosen[0], chosen[1], kind);
      const Leap& leap = leaps.draw(random);
      EXPECT_EQ(leap.applied_to(chosen[0], space), chosen[1]);
      if (const auto landed = leap.applied_to(chosen[2], space)) {
        EXPECT_NE(std::ranges::find(models, *landed), models.end());
        EXPECT_EQ(leap.applied_to(*landed, space), chosen[2]);
        EXPECT_EQ(make_walker(target, *landed)->key(),
                  make_walker(target, chosen[2])->key() ^ leap.key);
      }
    }
  }
}

}  // namespace
}  // namespace primejump::test
