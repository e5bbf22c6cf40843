#include <algorithm>
#include <functional>
#include <map>

#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/fit.hpp>
#include <primejump/samplers/cached_score.hpp>

#include "engine/population/support.hpp"
#include "numerics/multinomial.hpp"
#include "population/size_sample.hpp"

namespace primejump::test {
namespace {

Holes three_lists() { return {.unobserved = CellPattern{{0, 0}, {1, 0}, {2, 0}}}; }
Counts small_study() { return {0, 10, 6, 4, 5, 3, 2, 1}; }

/// By size, up to a constant.
using Weights = std::map<double, double>;

/// Each quantile must be where the true distribution crosses its level, within a slack.
void expect_quantiles(const SizePosterior& size, const Weights& truth) {
  double total = 0;
  std::ranges::for_each(truth, [&](const auto& entry) { total += entry.second; });
  for (const auto& [level, quantile] :
       {std::pair(0.025, size.lower), std::pair(0.5, size.median), std::pair(0.975, size.upper)}) {
    double below = 0;
    for (const auto& [value, weight] : truth) {
      below += value < quantile.size() ? weight / total : 0;
    }
    const double slack = 4 * std::sqrt(level * (1 - level) / std::min(size.ess, 4000.0));
    EXPECT_LT(below, level + slack) << level;
    EXPECT_GT(below + (truth.at(quantile.size()) / total), level - slack) << level;
  }
}

Weights sum_over_sizes(Counts counts, const std::function<double(const Counts&)>& log_evidence,
                       const std::function<double(double)>& log_prior, int most) {
  const double seen = std::reduce(counts.begin(), counts.end());
  const double origin = log_evidence(counts) + log_gamma(seen + 1) + log_prior(seen);
  Weights weights;
  for (int unseen = 0; unseen < most; ++unseen) {
    counts[0] = unseen;
    const double size = seen + unseen;
    weights[size] = std::exp(log_prior(size) + log_gamma(size + 1) - log_gamma(unseen + 1) +
                             log_evidence(counts) - origin);
  }
  return weights;
}

double inverse(double size) { return -std::log(size); }
double a_and_bc(const Counts& counts) {
  return log_dirichlet(counts, 1) + log_dirichlet(counts, 6);
}

Population population_of(const Table& table, const std::string& model,
                         Config config = quick_config()) {
  config.parameters.draws = 20;
  return fit_model(Analysis(config, table), model).value().population.value();
}

TEST(PopulationSize, MatchesTheExactSumOfAWorkedExample) {
  const Weights truth = sum_over_sizes(small_study(), a_and_bc, inverse, 3000);
  EXPECT_EQ(std::ranges::max_element(truth, {}, &Weights::value_type::second)->first, 42);
  const Population population = population_of(binary_table(small_study(), three_lists()), "[b,c]");
  const SizePosterior& size = population.average.total;
  EXPECT_EQ(size.observed, 31);
  EXPECT_NEAR(size.mean.value(), 47.7326406539, 4 * size.mean_se);
  EXPECT_LT(size.mean_se, 0.3);
  expect_quantiles(size, truth);
  const std::vector<double>& histogram = population.average.histogram;
  const auto peak = static_cast<double>(std::ranges::max_element(histogram) - histogram.begin());
  EXPECT_NEAR(population.bins.start + ((peak + 0.5) * population.bins.width), 42,
              population.bins.width);
}

TEST(PopulationSize, FollowsItsPriorAndSaysWhenThatDecides) {
  Config config = quick_config();
  config.problem.population.prior = {.shape = 200, .rate = 2.5};
  const Table table = binary_table(small_study(), three_lists());
  const Population narrow = population_of(table, "[b,c]", config);
  const auto negative_binomial = [](double size) {
    return log_gamma(size + 200) - log_gamma(size + 1) - (size * std::log(3.5));
  };
  expect_quantiles(narrow.average.total,
                   sum_over_sizes(small_study(), a_and_bc, negative_binomial, 300));
  ASSERT_FALSE(narrow.warnings.empty());
  expect_parts(narrow.warnings.front(), {"rests on population.prior"});

  const Weights truth = sum_over_sizes(
      small_study(), a_and_bc, [](double size) { return -std::log(size * (size - 1)); }, 2000);
  config.problem.population.prior = {.shape = -1};
  expect_quantiles(population_of(table, "[b,c]", config).average.total, truth);
  expect_quantiles(population_of(table, "[b,c]").other_prior.total, truth);
}

TEST(PopulationSize, MatchesASumForAModelThatIsNotDecomposable) {
  const Counts counts{0, 40, 35, 50, 30, 45, 38, 60};
  const Model model(3, {{0, 1}, {0, 2}, {1, 2}});
  const auto log_evidence = [&](const Counts& completed) {
    const auto score = conjugate_score(binary_table(completed, {}));
    return CachedScore(*score, 4096).log_evidence(model);
  };
  expect_quantiles(
      population_of(binary_table(counts, three_lists()), "[a,b][a,c][b,c]").average.total,
      sum_over_sizes(counts, log_evidence, inverse, 300));
}

TEST(PopulationSize, MatchesASumByGroupOverModelsWithAGapInTheGroup) {
  const Counts counts{0, 9, 7, 12, 0, 10, 3, 6};
  const Table table =
      binary_table(counts, {.unobserved = CellPattern{{0, 0}, {1, 0}}}, {{1, 0, Holes::missing}});
  Config config = quick_config();
  config.problem.prior = ModelPrior::uniform();
  const Population population = Analysis(config, table).search().population.value();
  Weights all;
  Weights second;
  for (int index = 0; index < 2 * 100 * 100; ++index) {
    Counts full = counts;
    ++full[index % 2 == 0 ? 1 : 5];
    full[0] = index / 2 % 100;
    full[4] = std::floor(index / 200.0);
    const double size = std::reduce(full.begin(), full.end());
    const double group = log_dirichlet(full, 4);
    // Each list depends on the group or does not.
    const double weight =
        std::exp(log_gamma(size) - log_gamma(full[0] + 1) - log_gamma(full[4] + 1) + group +
                 log_add(log_dirichlet(full, 1), log_dirichlet(full, 5) - group) +
                 log_add(log_dirichlet(full, 2), log_dirichlet(full, 6) - group));
    all[size] += weight;
    second[std::reduce(full.begin() + 4, full.end())] += weight;
  }
  expect_quantiles(population.average.total, all);
  ASSERT_EQ(population.average.groups.size(), 2);
  EXPECT_EQ(population.average.groups[1].size.observed, 19);
  expect_quantiles(population.average.groups[1].size, second);
  EXPECT_GT(population.models.size(), 1);
}

TEST(PopulationSize, WarnsOfTheTermThatJoinsAllTheLists) {
  Config config = quick_config();
  const Table table = binary_table(small_study(), three_lists());
  EXPECT_THROW(population_of(table, "[a,b,c]", config), InputError);
  config.problem.population.all_lists_term = true;
  const Population population = population_of(table, "[a,b,c]", config);
  EXPECT_DOUBLE_EQ(population.all_lists_probability, 1);
  EXPECT_FALSE(population.average.total.mean);
  expect_parts(population.warnings.front(), {"joins all the lists"});
  expect_parts(population.warnings.back(), {"heavy upper tail"});
}

TEST(PopulationSize, WarnsOfAHeavyPriorTable) {
  Config config = quick_config();
  config.conjugate.alpha = 20;
  const Population population =
      population_of(binary_table(small_study(), three_lists()), "[b,c]", config);
  ASSERT_FALSE(population.warnings.empty());
  expect_parts(population.warnings.back(), {"prior table", "20 cases"});
}

TEST(PopulationSize, KeepsSizesBeyondTheLargestDouble) {
  SizeSeries series{.observed = 5, .log_sizes = std::vector<double>(1000)};
  std::iota(series.log_sizes.begin(), series.log_sizes.end(), 2);
  series.log_expected = series.log_sizes;
  const SizePosterior size = SizeSample(series, std::vector<double>(1000, 1), 4).summarise();
  EXPECT_NEAR(size.upper.log_size, 976, 1);
  EXPECT_FALSE(size.mean);
  EXPECT_EQ(SizeQuantile{.log_size = std::log(3.1) + (4096 * std::log(10))}.text(), "3.1e+4096");
}

TEST(PopulationSize, IntervalsCoverSimulatedPopulations) {
  constexpr int studies = 40;
  constexpr double size = 600;
  Random random(5, Purpose::chain, 0);
  Config config = quick_config();
  config.search.steps = 6000;
  config.search.chains = 2;
  config.parameters.draws = 0;
  int covered = 0;
  double width = 0;
  for (int study = 0; study < studies; ++study) {
    Counts counts(8);
    // List a is independent of b and c, which attract each other.
    draw_multinomial(size, std::vector<double>{30, 20, 12, 8, 9, 6, 9, 6}, random,
                     [&](std::size_t cell, double count) { counts[cell] += cell > 0 ? count : 0; });
    const SizePosterior total = Analysis(config, binary_table(counts, three_lists()))
                                    .search()
                                    .population.value()
                                    .average.total;
    covered += total.lower.size() <= size && size <= total.upper.size() ? 1 : 0;
    width += (total.upper.log_size - total.lower.log_size) / studies;
  }
  // Fewer has probability 0.003 at a coverage of 95%.
  EXPECT_GE(covered, 34);
  EXPECT_LT(width, 0.5);
}

}  // namespace
}  // namespace primejump::test
