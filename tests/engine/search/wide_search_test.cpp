#include <algorithm>
#include <bit>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <primejump/primejump.hpp>
#include <primejump/simulation/simulate.hpp>

namespace primejump {
namespace {

using ::testing::HasSubstr;

int count_edges(const Result& result, const Model& truth, bool in_truth) {
  return static_cast<int>(std::ranges::count_if(result.edges, [&](const Inclusion& edge) {
    return edge.probability > 0.5 && truth.contains(edge.variables) == in_truth;
  }));
}

TEST(PseudoSearch, HasTheKnownPosteriorOnCzech) {
  const Problem problem{
      .score = pseudo_score(read_table(PRIMEJUMP_SOURCE_DIR "/configs/data/czech.csv"))};
  const Result result = sample(problem, {.sampler = Sampler::collapsed});
  EXPECT_NEAR(result.models[0].probability, 0.623, 0.002);
  EXPECT_NEAR(result.models[1].probability, 0.202, 0.002);
  EXPECT_NEAR(result.models[2].probability, 0.076, 0.002);
  EXPECT_EQ(result.models[0].evidence.grade, Grade::pseudo);
  EXPECT_THAT(result.verdict, HasSubstr("pseudo-likelihood"));
  EXPECT_THROW(check({.space = Space::hierarchical, .score = problem.score}), SettingError);
}

TEST(WideSearch, RecoversADecomposableTruthOnEightyVariables) {
  const Simulation truth =
      simulate(even_shape(numbered_names(80), {2}, 4000), {.random = {.degree = 3}});
  const Result result =
      sample({.space = Space::decomposable, .score = conjugate_score(truth.table)},
             {.chains = 2, .steps = 300'000, .listed_models = 5});
  EXPECT_GE(count_edges(result, truth.model, true), truth.model.edge_count() - 2);
  EXPECT_LE(count_edges(result, truth.model, false), 2);
}

TEST(WideSearch, DefaultsFindNoEdgeInIndependentData) {
  int false_edges = 0;
  int under_even_odds = 0;
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    const Simulation truth =
        simulate(even_shape(numbered_names(80), {2}, 200), {.model = "[]", .seed = seed});
    Problem problem{.space = Space::decomposable, .score = conjugate_score(truth.table)};
    const SearchOptions options{.chains = 1, .steps = 400'000, .listed_models = 1};
    false_edges += count_edges(sample(problem, options), truth.model, false);
    problem.prior = ModelPrior::inclusion_probability(0.5);
    under_even_odds += count_edges(sample(problem, options), truth.model, false);
  }
  EXPECT_LE(false_edges, 1);
  EXPECT_GE(under_even_odds, 4);
}

/// A search that screens, anneals or both.
Result search_ten_variables(Space space, int threads) {
  const Simulation truth =
      simulate(even_shape(numbered_names(10), {2}, 500), {.random = {.space = Space::graphical}});
  return sample({.space = space, .score = conjugate_score(truth.table)}, {.chains = 3,
                                                                          .steps = 2500,
                                                                          .memory = 16,
                                                                          .verify = false,
                                                                          .listed_models = 5,
                                                                          .threads = threads});
}

TEST(WideSearch, GivesTheSameResultOnAnyNumberOfThreads) {
  for (const Space space : {Space::decomposable, Space::hierarchical}) {
    const Result one = search_ten_variables(space, 1);
    const Result eight = search_ten_variables(space, 8);
    EXPECT_EQ(one.diagnostics.screened, space == Space::hierarchical);
    EXPECT_EQ(one.diagnostics.steps, 2500);
    for (std::size_t edge = 0; edge < one.edges.size(); ++edge) {
      EXPECT_EQ(one.edges[edge].probability, eight.edges[edge].probability);
      EXPECT_EQ(one.edges[edge].log_bayes_factor, eight.edges[edge].log_bayes_factor);
    }
  }
}

TEST(WideSearch, ScreenedChainsMatchEnumeration) {
  // Three levels make the fits dear enough to screen, and the constraints keep the space small.
  const Simulation truth =
      simulate(even_shape(numbered_names(6), {3}, 900),
               {.random = {.space = Space::graphical, .degree = 3}, .effect = 0.6});
  const Problem problem{
      .score = conjugate_score(truth.table, {.alpha = 20}),
      .require = {
          {"x1", "x2"}, {"x2", "x3"}, {"x3", "x4"}, {"x4", "x5"}, {"x5", "x6"}, {"x1", "x6"}}};
  const Result exact = sample(problem, {.sampler = Sampler::enumerate, .verify = false});
  const Result sampled = sample(problem, {.sampler = Sampler::collapsed, .verify = false});
  ASSERT_TRUE(sampled.diagnostics.screened);
  EXPECT_LT(exact.models[0].probability, 0.8);
  for (std::size_t edge = 0; edge < exact.edges.size(); ++edge) {
    EXPECT_NEAR(sampled.edges[edge].probability, exact.edges[edge].probability, 0.005);
  }
}

/// Ten fair coins, of which the first `order` have an even sum nine times in ten.
Table parity_table(unsigned order, double cases) {
  constexpr unsigned cells = 1024;
  std::vector<Variable> variables;
  std::vector<std::vector<Table::Level>> columns;
  for (const std::string& name : numbered_names(10)) {
    std::vector<Table::Level>& column = columns.emplace_back(cells);
    for (unsigned cell = 0; cell < cells; ++cell) {
      column[cell] = (cell >> variables.size()) & 1U;
    }
    variables.push_back({name, {"0", "1"}});
  }
  std::vector<double> counts(cells);
  for (unsigned cell = 0; cell < cells; ++cell) {
    counts[cell] = cases / cells * (std::popcount(cell % (1U << order)) % 2 == 0 ? 1.8 : 0.2);
  }
  return {variables, columns, counts};
}

TEST(WideSearch, FindsAnInteractionThatNoLowerTermHintsAt) {
  for (const int order : {3, 5}) {
    const auto score = conjugate_score(parity_table(order, 5120));
    for (const Space space : {Space::decomposable, Space::graphical, Space::hierarchical}) {
      const Result result =
          sample({.space = space, .score = score},
                 {.chains = 1, .steps = 1000, .verify = false, .listed_models = 1});
      EXPECT_EQ(result.models[0].model, Model(10, {VariableSet::first(order)}));
    }
  }
}

TEST(WideSearch, SaysWhenTheCellLimitBinds) {
  const Simulation truth = simulate(even_shape(numbered_names(5), {2}, 5000),
                                    {.model = "[x1,x2][x2,x3][x3,x4][x4,x5][x1,x5]"});
  const Result result = sample({.score = conjugate_score(truth.table, {.max_cells = 16})},
                               {.sampler = Sampler::collapsed, .verify = false});
  EXPECT_NE(result.models[0].model, truth.model);
  EXPECT_GT(result.diagnostics.oversized_share, 0.01);
  EXPECT_THAT(result.verdict, HasSubstr("binds"));
  EXPECT_THAT(result.warnings, ::testing::Contains(HasSubstr("search.max_cells")));
}

/// The empty and the complete graph are equally good, and those between them are hopeless.
class TwoPeaks final : public Score {
 public:
  [[nodiscard]] const std::vector<std::string>& variable_names() const override { return names_; }
  [[nodiscard]] double log_evidence(const Component& /*component*/) const override { return 0; }

  // The peaks are in the prior, which tempering leaves alone.
  static double log_prior(const Model& model) {
    const int edges = model.edge_count();
    return 50.0 * (edges - 5) * (edges - 5);
  }

 private:
  std::vector<std::string> names_ = numbered_names(5);
};

TEST(Verdict, ChainsInDifferentModesAreNotConverged) {
  const Result result =
      sample({.score = std::make_shared<TwoPeaks>(), .prior = TwoPeaks::log_prior},
             {.sampler = Sampler::collapsed, .chains = 24, .steps = 20'000});
  EXPECT_FALSE(result.converged);
  EXPECT_THAT(result.verdict, HasSubstr("Not converged"));
  EXPECT_EQ(result.edges.front().mixing, Mixing::chains_disagree);
}

}  // namespace
}  // namespace primejump
