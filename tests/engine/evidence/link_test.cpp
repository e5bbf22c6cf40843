#include "evidence/link.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "engine/evidence/oracles.hpp"

namespace primejump::test {
namespace {

Residual link(const std::vector<int>& levels, double alpha, std::string_view target,
              std::string_view base, std::int64_t draws, std::uint64_t seed = 1) {
  const Margins margins = uniform_margins(levels, alpha);
  const int count = static_cast<int>(levels.size());
  const Model model = model_of(count, target);
  Random random(seed, Purpose::integral, 0);
  return estimate_link({.margins = &margins, .generators = model.generators(), .is_uniform = true},
                       {.margins = &margins,
                        .generators = model_of(count, base).generators(),
                        .is_uniform = true},
                       draws, random)
      .value();
}

// The known residuals are those of Residual.OfUniformTablesMatchesTheReference, and 0 for a
// decomposable class.
TEST(Link, MatchesTheDifferenceOfKnownResiduals) {
  struct Known {
    std::vector<int> levels;
    double alpha;
    const char* target;
    const char* base;
    double difference;
    double error;
  };
  const std::vector<Known> known{
      {{2, 2, 2, 2}, 1, "ab ac ad bc bd cd", "ab bc cd ad", 0.6743 - 0.0406, 0.004},
      {{2, 2, 2, 2}, 8, "ab ac ad bc bd cd", "abc abd acd bcd", 0.2068 - 0.2782, 0.004},
      {{2, 2, 2, 2, 2}, 1, "abe bce cde ade", "abc acd e", 0.1022, 0.006},
      {{3, 2, 4}, 1, "ab ac bc", "ab bc", 0.7078, 0.007},
      {{3, 3, 3, 3}, 1, "ab ac ad bc bd cd", "ab bc cd ad", 3.4516 - 0.2947, 0.015},
  };
  for (const Known& row : known) {
    SCOPED_TRACE(row.target);
    const Residual found = link(row.levels, row.alpha, row.target, row.base, 2000);
    EXPECT_LT(found.variance, 0.08 * 0.08);
    EXPECT_NEAR(found.value, row.difference, 4 * std::hypot(std::sqrt(found.variance), row.error));
  }
}

TEST(Link, HasAnHonestStandardError) {
  constexpr int seeds = 80;
  const Cells cells = Cells({2, 2, 3}).plus(1);
  const double truth =
      common_odds_constant(cells) - naive_fast_constant(cells, model_of(3, "ab bc ac"));
  double mean_square = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Residual found = link(cells.levels, 1, "ab bc ac", "ac bc", 0, seed);
    mean_square += std::pow(found.value - truth, 2) / found.variance / seeds;
  }
  EXPECT_NEAR(mean_square, 1, 0.5);
}

TEST(Link, MatchesQuadratureOnAnUnevenTable) {
  const Cells cells = ramp({2, 2, 3}, 0.04);
  const Margins margins = dense_margins(cells.levels, cells.values);
  const Model target = model_of(3, "ab bc ac");
  const double truth = common_odds_constant(cells) - naive_fast_constant(cells, target);
  for (const char* text : {"ac bc", "ab c"}) {
    const Model base = model_of(3, text);
    Random random(1, Purpose::integral, 0);
    const Residual found =
        estimate_link({.margins = &margins, .generators = target.generators()},
                      {.margins = &margins, .generators = base.generators()}, 3000, random)
            .value();
    EXPECT_LT(found.variance, 0.04 * 0.04);
    EXPECT_NEAR(found.value, truth, 4 * std::sqrt(found.variance)) << text;
  }
}

TEST(Link, IsAbandonedOnAStopRequest) {
  const Margins margins = uniform_margins({3, 3, 3}, 1);
  const Model model = model_of(3, "ab bc ac");
  Random random(1, Purpose::integral, 0);
  const std::stop_source source;
  source.request_stop();
  EXPECT_FALSE(estimate_link({.margins = &margins, .generators = model.generators()},
                             {.margins = &margins, .generators = model_of(3, "ab bc").generators()},
                             1000, random, source.get_token()));
}

}  // namespace
}  // namespace primejump::test
