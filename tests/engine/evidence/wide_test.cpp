#include <algorithm>
#include <cmath>
#include <map>

#include <gtest/gtest.h>

#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/samplers/walker.hpp>
#include <primejump/simulation/simulate.hpp>

#include "engine/evidence/oracles.hpp"
#include "loglinear/cover_fit.hpp"
#include "loglinear/fitter.hpp"
#include "table/counter.hpp"

namespace primejump::test {
namespace {

VariableSet random_set(int size, int variable_count, Random& random) {
  VariableSet set;
  while (set.size() < size) {
    set.insert(random.below(variable_count));
  }
  return set;
}

Model random_model(int variable_count, Random& random) {
  std::vector<VariableSet> terms(4 + random.below(7));
  std::ranges::generate(
      terms, [&] { return random_set(2 + (random.below(3) / 2), variable_count, random); });
  return Model(variable_count, terms);
}

TEST(Cover, IsAJunctionTreeThatHoldsEveryGenerator) {
  Random random(1, Purpose::chain, 0);
  const std::vector<int> levels(9, 2);
  for (int trial = 0; trial < 300; ++trial) {
    const Model model = random_model(9, random);
    const JunctionTree tree = chordal_cover(model.generators(), levels, 1e6).value();
    const Model cover(9, tree.cliques);
    EXPECT_TRUE(cover.is_decomposable());
    EXPECT_TRUE(std::ranges::all_of(model.generators(),
                                    [&](const VariableSet& set) { return cover.contains(set); }));
    VariableSet later = tree.cliques.back();
    for (std::size_t index = tree.cliques.size() - 1; index-- > 0; later |= tree.cliques[index]) {
      ASSERT_GT(tree.parents[index], index);
      EXPECT_TRUE((tree.cliques[index] & later).is_subset_of(tree.cliques[tree.parents[index]]));
    }
    EXPECT_FALSE(chordal_cover(model.generators(), levels, tree.cells - 1));
  }
}

TEST(Fit, EveryMethodMatchesTheDesignMatrix) {
  Random random(2, Purpose::chain, 0);
  int fitted_by_cover = 0;
  constexpr int trials = 24;
  for (int trial = 0; trial < trials; ++trial) {
    const Cells cells =
        random_cells({2, 3, 2, 2, 3, 2}, trial % 2 == 0 ? 60 : 2000, random).plus(1);
    const Model model = random_model(6, random);
    const double expected = naive_fast_constant(cells, model);
    const Margins margins = dense_margins(cells.levels, cells.values);
    Design design;
    design.assign(model.generators(), margins.levels);
    const auto tree = chordal_cover(model.generators(), margins.levels, 1e6);
    Fitter fitter(margins);
    // The costs decide whether one factor serves several steps.
    for (const double information_cost : {1, 10}) {
      for (const auto& cover : {tree, std::optional<JunctionTree>()}) {
        const Method method{
            .tree = cover, .evaluation_cost = 1, .information_cost = information_cost};
        EXPECT_NEAR(fitter.fit(design, method).log_constant, expected, 1e-6);
      }
    }
    SaturatedCache cache(margins);
    if (const auto log_laplace = log_laplace_by_cover(design, tree.value(), cache)) {
      EXPECT_NEAR(*log_laplace + fitter.stirling_correction(design), expected, 1e-6);
      ++fitted_by_cover;
    }
  }
  EXPECT_GT(fitted_by_cover, trials * 3 / 4);
}

Component cycle_on(const std::vector<int>& variables) {
  Component cycle;
  for (std::size_t index = 0; index < variables.size(); ++index) {
    cycle.variables.insert(variables[index]);
    cycle.generators.push_back({variables[index], variables[(index + 1) % variables.size()]});
  }
  std::ranges::sort(cycle.generators);
  return cycle;
}

TEST(Fit, ACycleOnAHundredVariablesScoresLikeItsPathAndOneMoreEdge) {
  // The ends of so long a path are independent, so the last edge is judged on its own margin.
  const Table table = simulate(even_shape(numbered_names(100), {2}, 3000), {.model = "[]"}).table;
  const auto score = conjugate_score(table);
  std::vector<int> variables(100);
  std::iota(variables.begin(), variables.end(), 0);
  const Component cycle = cycle_on(variables);
  double expected = 0;
  for (int variable = 0; variable < 100; ++variable) {
    expected +=
        score->log_evidence({cycle.generators[variable]}) - score->log_evidence({{variable}});
  }
  EXPECT_NEAR(score->log_evidence(cycle), expected, 1e-5);
}

TEST(Fit, ACoverPastTheCellLimitIsOutsideTheSpace) {
  const Table table = simulate(even_shape(numbered_names(12), {2}, 100)).table;
  const Component cycle = cycle_on({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  // Ten triangles of eight cells.
  EXPECT_TRUE(std::isfinite(conjugate_score(table, {.max_cells = 80})->log_evidence(cycle)));
  EXPECT_EQ(conjugate_score(table, {.max_cells = 79})->log_evidence(cycle), log_zero);
}

Table scaled(const Table& table, double scale) {
  std::vector<std::vector<Table::Level>> columns;
  columns.reserve(table.variable_count());
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    columns.emplace_back(table.column(variable).begin(), table.column(variable).end());
  }
  std::vector<double> counts(table.counts().size());
  std::ranges::transform(table.counts(), counts.begin(),
                         [=](double count) { return scale * count; });
  return {table.variables(), columns, counts};
}

/// Walks at random, and compares each estimate and warm fit with the score from scratch.
void expect_probes_follow(Space kind, int variable_count, const std::vector<int>& levels,
                          double scale = 1, const ConjugateOptions& options = {}) {
  const Simulation truth = simulate(even_shape(numbered_names(variable_count), levels, 4000),
                                    {.random = {.space = kind, .degree = 3}, .effect = 0.25});
  const auto score = conjugate_score(scaled(truth.table, scale), options);
  const CachedScore exact(*score);
  const ModelSpace space(kind, variable_count);
  const ModelPrior prior;
  const auto walker = make_walker({.space = &space, .prior = &prior}, truth.model);
  auto probe = score->make_probe(1U << 20U);
  auto spare = probe->sibling();
  double before = probe->hold(truth.model, nullptr, {}).value();
  Random random(3, Purpose::chain, 0);
  double error = 0;
  constexpr int steps = 16;
  for (int step = 0; step < steps; ++step) {
    int edit = random.below(walker->edit_count());
    while (walker->removes(edit) != (step % 3 == 2)) {
      edit = random.below(walker->edit_count());
    }
    const Change change = walker->change(edit);
    walker->apply(edit);
    const double after = exact.log_evidence(walker->model());
    error += std::abs(probe->estimate(change).value() - (after - before)) / steps;
    EXPECT_NEAR(spare->hold(walker->model(), probe.get(), change).value(), after, 1e-3);
    std::swap(probe, spare);
    before = after;
  }
  EXPECT_LT(error, 0.2 * scale);
}

TEST(Probe, EstimatesAndRefitsMatchColdScores) {
  expect_probes_follow(Space::graphical, 6, {2, 3, 2, 4, 2, 2});
  expect_probes_follow(Space::hierarchical, 7, {2});
  expect_probes_follow(Space::graphical, 18, {2});
  expect_probes_follow(Space::hierarchical, 11, {3});
  expect_probes_follow(Space::graphical, 10, {2}, 1e4);
}

// Its odds ratios are moderate, since the estimates are quadratic.
TEST(Probe, FollowsAnExpertsTable) {
  const PriorTable shape{{{{0, 2, 3}, {2, 4, 2, 3, 3, 4, 2, 4}}, {{4, 5}, {5, 2, 4, 3}}}};
  expect_probes_follow(Space::graphical, 6, {2}, 1, {.alpha = 200, .prior_table = shape});
  expect_probes_follow(Space::hierarchical, 14, {2}, 1, {.prior_table = shape});
}

/// Each occupied cell of a margin, by its levels.
std::map<std::vector<int>, double> tally(const Table& table, const VariableSet& margin) {
  std::map<std::vector<int>, double> cells;
  for (std::size_t row = 0; row < table.counts().size(); ++row) {
    std::vector<int> levels;
    for (const int variable : margin) {
      levels.push_back(table.column(variable)[row]);
    }
    cells[levels] += table.counts()[row];
  }
  return cells;
}

TEST(Counter, MatchesATallyOfTheRows) {
  Random random(4, Purpose::chain, 0);
  // Many cases make large counts, and so many binary digits.
  for (const std::int64_t cases : {50, 3000, 200'000}) {
    const Table table =
        simulate(even_shape(numbered_names(8), {2, 3, 2, 20, 2, 2, 4, 2}, cases), {.effect = 4})
            .table;
    const Counter counter(table);
    Counter::Workspace workspace;
    for (int trial = 0; trial < 30; ++trial) {
      const VariableSet margin = random_set(trial % 9, 8, random);
      std::vector<double> expected;
      for (const auto& [levels, count] : tally(table, margin)) {
        expected.push_back(count);
      }
      EXPECT_TRUE(std::ranges::is_permutation(counter.occupied(margin, workspace), expected));
    }
  }
}

TEST(Pseudo, IsTheProductOfSequentialPredictions) {
  Random random(5, Purpose::chain, 0);
  const Table table = random_cells({2, 3, 4, 2, 2}, 700, random).table();
  const auto score = pseudo_score(table);
  const CachedScore cached(*score);
  for (int trial = 0; trial < 10; ++trial) {
    const Graph graph = Model(5, {random_set(2, 5, random), random_set(3, 5, random)}).graph();
    double expected = 0;
    for (int variable = 0; variable < 5; ++variable) {
      const double half_levels = static_cast<double>(table.variables()[variable].levels.size()) / 2;
      for (const auto& [margin, shape, sign] :
           {std::tuple(graph.neighbours(variable).with(variable), 0.5, 1),
            std::tuple(graph.neighbours(variable), half_levels, -1)}) {
        for (const auto& [levels, count] : tally(table, margin)) {
          for (int seen = 0; seen < count; ++seen) {
            expected += sign * std::log(shape + seen);
          }
        }
      }
    }
    EXPECT_NEAR(cached.log_evidence(Model(graph)), expected, 1e-8);
  }
}

}  // namespace
}  // namespace primejump::test
