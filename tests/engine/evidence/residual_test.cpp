#include "evidence/residual.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "engine/evidence/oracles.hpp"

namespace primejump::test {
namespace {

/// The engine's estimate of log I, for a prime model.
Residual estimate(const Cells& cells, std::string_view text, std::int64_t draws,
                  std::uint64_t seed = 1) {
  const Model model = model_of(cells.variable_count(), text);
  const bool is_uniform =
      std::ranges::adjacent_find(cells.values, std::not_equal_to()) == cells.values.end();
  const Margins margins = dense_margins(cells.levels, cells.values);
  Random random(seed, Purpose::integral, 0);
  Residual result =
      estimate_residual(
          {.margins = &margins, .generators = model.generators(), .is_uniform = is_uniform}, draws,
          random)
          .value();
  result.value += naive_fast_constant(cells, model);
  return result;
}

Cells cells_of(std::vector<int> levels, std::vector<double> values) {
  Cells cells(std::move(levels));
  cells.values = std::move(values);
  return cells;
}

TEST(Oracles, GiveTheKnownConstants) {
  const Cells cells = ramp({3, 2, 3}, 0.25);
  EXPECT_NEAR(naive_fast_constant(cells, model_of(3, "ab bc")), -114.2041271858, 1e-8);
  EXPECT_NEAR(naive_fast_constant(cells, model_of(3, "a bc")), -116.0160018360, 1e-8);
  EXPECT_NEAR(naive_fast_constant(cells, model_of(3, "a b c")), -117.2173102337, 1e-8);
  EXPECT_NEAR(common_odds_constant(Cells({2, 2, 2}).plus(1)), 12.2028511890, 1e-4);
  EXPECT_NEAR(common_odds_constant(ramp({2, 2, 2})), -68.1306533402, 1e-4);
}

TEST(Residual, OfABinaryHoleMatchesFourierInversion) {
  EXPECT_NEAR(estimate(Cells({2, 2, 2}).plus(1), "ab bc ac", 0).value, 12.2028511890, 1e-8);
  EXPECT_NEAR(estimate(ramp({2, 2, 2}), "ab bc ac", 0).value, -68.1306533402, 1e-8);
}

TEST(Residual, OfABinaryHoleMatchesQuadratureWhereTheFitLiesOnTheBoundary) {
  for (const double alpha : {0.1, 1.0}) {
    const Cells cells = cells_of({2, 2, 2}, {0, 30, 2, 5, 700, 1, 4, 0}).plus(alpha);
    EXPECT_NEAR(estimate(cells, "ab bc ac", 0).value, common_odds_constant(cells), 1e-3) << alpha;
  }
}

TEST(Residual, OfACycleMatchesFourierInversion) {
  const std::vector<int> levels{2, 2, 2, 2};
  for (const auto& [cells, truth] :
       {std::pair(Cells(levels).plus(1), 16.0700017002), {ramp(levels), -358.5119985655}}) {
    const Residual found = estimate(cells, "ab bc cd ad", 20'000);
    EXPECT_LT(found.variance, 0.005 * 0.005);
    EXPECT_NEAR(found.value, truth, 4 * std::sqrt(found.variance));
  }
}

// Splitting this model at abc, which is complete in its graph but no generator, gives -542.221.
TEST(Residual, OfAModelWithoutAValidSeparator) {
  Cells cells({2, 2, 2, 2, 2});
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    const int product = cells.level(cell, 0) * cells.level(cell, 1) * cells.level(cell, 2);
    cells.values[cell] =
        cells.level(cell, 3) == product && cells.level(cell, 4) == product ? 21 : 1;
  }
  const Residual found = estimate(cells, "ab ac ad ae bc bd be cd ce", 4000);
  EXPECT_LT(found.variance, 0.005 * 0.005);
  EXPECT_NEAR(found.value, -542.631, 4 * std::hypot(std::sqrt(found.variance), 0.002));
}

TEST(Residual, OfUniformTablesMatchesTheReference) {
  struct Known {
    std::vector<int> levels;
    const char* model;
    double alpha;
    double constant;
    double error;
    double fast;
  };
  const std::vector<Known> known{
      {{2, 2, 2}, "ab ac bc", 1, 12.203, 0.002, 12.022081},
      {{2, 2, 2}, "ab ac bc", 8, -10.698, 0.001, -10.750557},
      {{2, 2, 2, 2}, "ab bc cd ad", 1, 16.069, 0.003, 16.029441},
      {{2, 2, 2, 2}, "ab bc cd ad", 8, -14.328, 0.001, -14.334076},
      {{2, 2, 2, 2, 2, 2}, "ab bc cd de ef af", 1, 24.052, 0.003, 24.044161},
      {{2, 2, 2, 2, 2, 2}, "ab bc cd de ef af", 8, -21.502, 0.002, -21.501114},
      {{2, 2, 2, 2}, "ab ac ad bc bd cd", 1, 22.429, 0.004, 21.754702},
      {{2, 2, 2, 2}, "ab ac ad bc bd cd", 8, -11.411, 0.002, -11.617829},
      {{2, 2, 2, 2}, "abc abd acd bcd", 1, 38.799, 0.007, 38.287766},
      {{2, 2, 2, 2}, "abc abd acd bcd", 8, -2.438, 0.003, -2.716247},
      {{2, 2, 2, 2, 2}, "abe bce cde ade", 1, 45.26, 0.006, 45.157757},
      {{2, 2, 2, 2, 2}, "abe bce cde ade", 8, -4.915, 0.003, -4.941642},
      {{2, 2, 2, 2, 2, 2}, "ad ae af bd be bf cd ce cf", 1, 32.925, 0.004, 32.632052},
      {{2, 2, 2, 2, 2, 2}, "ad ae af bd be bf cd ce cf", 8, -17.388, 0.002, -17.426743},
      {{2, 2, 2, 2, 2, 2},
       "ab ac ad ae af bc bd be bf cd ce cf de df ef",
       1,
       52.75,
       0.007,
       49.807834},
      {{2, 2, 2, 2, 2, 2},
       "ab ac ad ae af bc bd be bf cd ce cf de df ef",
       8,
       -8.288,
       0.004,
       -9.278002},
      {{3, 2, 4}, "ab ac bc", 1, 47.218, 0.007, 46.510233},
      {{3, 2, 4}, "ab ac bc", 8, -1.573, 0.004, -1.850398},
      {{3, 3, 3, 3}, "ab bc cd ad", 1, 65.607, 0.008, 65.313297},
      {{3, 3, 3, 3}, "ab bc cd ad", 8, -2.155, 0.004, -2.206315},
      {{3, 3, 3, 3}, "ab ac ad bc bd cd", 1, 95.509, 0.013, 92.057422},
      {{3, 3, 3, 3}, "ab ac ad bc bd cd", 8, 12.723, 0.006, 11.289785},
  };
  for (const Known& row : known) {
    SCOPED_TRACE(testing::Message() << row.model << " at alpha " << row.alpha);
    const Cells cells = Cells(row.levels).plus(row.alpha);
    EXPECT_NEAR(naive_fast_constant(cells, model_of(cells.variable_count(), row.model)), row.fast,
                1e-6);
    const Residual found = estimate(cells, row.model, 8000);
    EXPECT_LT(found.variance, 0.05 * 0.05);
    EXPECT_NEAR(found.value, row.constant, 4 * std::hypot(std::sqrt(found.variance), row.error));
  }
}

struct HardTable {
  const char* name;
  Cells cells;
};

void PrintTo(const HardTable& table, std::ostream* out) { *out << table.name; }

class StandardErrors : public testing::TestWithParam<HardTable> {};

// At the fewest draws, where errors are least sure. Honest errors give a share of 0.95 +- 0.02 and
// a mean square of 1 +- 0.13.
TEST_P(StandardErrors, CoverTheTruth) {
  constexpr int seeds = 120;
  const Cells& cells = GetParam().cells;
  const double truth = common_odds_constant(cells);
  double covered = 0;
  double mean_square = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Residual found = estimate(cells, "ab bc ac", 0, seed);
    const double square = std::pow(found.value - truth, 2) / found.variance;
    covered += square < 4 ? 1.0 / seeds : 0;
    mean_square += square / seeds;
  }
  EXPECT_GT(covered, 0.89);
  EXPECT_NEAR(mean_square, 1, 0.45);
}

INSTANTIATE_TEST_SUITE_P(
    Residual, StandardErrors,
    testing::Values(
        HardTable{"Prior", Cells({2, 2, 3}).plus(1)},
        HardTable{"WeakPrior", Cells({2, 2, 3}).plus(0.1)},
        HardTable{"SlowMoveBehindEmptyMargins",
                  cells_of({2, 2, 4}, {34, 20, 0, 0, 20, 7, 0, 7, 7, 0, 20, 27, 34, 0, 20, 34})
                      .plus(0.1)},
        HardTable{"Dense", ramp({2, 2, 3}, 5)},
        HardTable{"Sparse", cells_of({2, 2, 3}, {3, 0, 0, 2, 1, 0, 0, 0, 0, 4, 1, 0}).plus(1)},
        HardTable{
            "LargeCountsBesideZeros",
            cells_of({2, 2, 3}, {0, 3e4, 2e4, 5e4, 7e4, 1e4, 4e4, 0, 0, 2e4, 1e4, 3e4}).plus(1)}),
    testing::PrintToStringParamName());

TEST(Residual, IsAbandonedOnAStopRequest) {
  const Margins margins = uniform_margins({3, 3, 3}, 1);
  const Model model = model_of(3, "ab bc ac");
  Random random(1, Purpose::integral, 0);
  const std::stop_source source;
  source.request_stop();
  EXPECT_FALSE(estimate_residual({.margins = &margins, .generators = model.generators()}, 1000,
                                 random, source.get_token()));
}

}  // namespace
}  // namespace primejump::test
