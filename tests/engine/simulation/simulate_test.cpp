#include <algorithm>
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/io/analysis.hpp>
#include <primejump/simulation/simulation_files.hpp>

#include "engine/io/support.hpp"

namespace primejump {
namespace {

using Flags = std::map<std::string, std::string>;

// The levels of a cell of the joint table, the first variable fastest.
std::vector<std::size_t> levels_in(std::size_t cell, const Table& table) {
  std::vector<std::size_t> levels;
  for (const Variable& variable : table.variables()) {
    levels.push_back(cell % variable.levels.size());
    cell /= variable.levels.size();
  }
  return levels;
}

// From the reported effects alone, by listing every cell.
std::vector<double> exact_probabilities(const Simulation& simulation) {
  const Table& table = simulation.table;
  std::vector<double> cells(table.margin(VariableSet::first(table.variable_count())).size(), 1);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const auto levels = levels_in(cell, table);
    for (const Effect& effect : simulation.effects) {
      std::size_t index = 0;
      for (std::size_t stride = 1; const int variable : effect.variables) {
        index += stride * levels[variable];
        stride *= table.variables()[variable].levels.size();
      }
      cells[cell] *= std::exp(effect.values.at(index));
    }
  }
  const double total = std::accumulate(cells.begin(), cells.end(), 0.0);
  std::ranges::for_each(cells, [total](double& cell) { cell /= total; });
  return cells;
}

// Pearson's statistic must be neither too large nor, as it would be for dependent cases that
// even each other out, too small.
void expect_exact(const TableShape& shape, const SimulationOptions& options) {
  const Simulation simulation = simulate(shape, options);
  const auto probabilities = exact_probabilities(simulation);
  const auto counts = simulation.table.margin(VariableSet::first(std::ssize(shape.variables)));
  auto margin_errors = shape.margins;
  double statistic = 0;
  double freedom = -1;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    const double expected = probabilities[cell] * static_cast<double>(shape.cases);
    if (expected == 0) {
      EXPECT_EQ(counts[cell], 0);
      continue;
    }
    statistic += std::pow(counts[cell] - expected, 2) / expected;
    ++freedom;
    for (std::size_t variable = 0; const std::size_t level : levels_in(cell, simulation.table)) {
      margin_errors[variable++][level] -= probabilities[cell];
    }
  }
  EXPECT_NEAR(statistic, freedom, 4 * std::sqrt(2 * freedom)) << simulation.summary();
  for (const auto& errors : margin_errors) {
    std::ranges::for_each(errors, [](double error) { EXPECT_NEAR(error, 0, 1e-5); });
  }
}

TEST(Simulate, CasesFollowTheExactCellProbabilities) {
  TableShape shape = even_shape({"a", "b", "c", "d", "e", "f"}, {2, 3, 2, 4, 2, 3}, 100'000);
  shape.margins[0] = {0.8, 0.2};
  shape.margins[3] = {0, 0.5, 0.2, 0.3};
  for (const std::string model : {"[]", "[a,d,f][b,d][c,e]", "[a,b][b,c][c,d][d,e][e,f][a,f]",
                                  "(a + b + c + d + e + f)^2", "a*b*c + b*c*d + a*d + d*f"}) {
    expect_exact(shape, {.model = model, .effect = 1.5});
  }
  for (const Space space : {Space::decomposable, Space::graphical, Space::hierarchical}) {
    expect_exact(shape, {.random = {.space = space, .degree = 3}, .seed = 2});
  }
}

TEST(Simulate, EveryEdgeHasALogOddsRatioNearTheEffect) {
  const Simulation simulation =
      simulate(even_shape(numbered_names(8), {2}, 1),
               {.random = {.space = Space::graphical, .degree = 2.5, .max_order = 2}, .effect = 2});
  const auto cells = exact_probabilities(simulation);
  for (unsigned first = 0; first < 8; ++first) {
    for (unsigned second = 0; second < first; ++second) {
      const double log_odds_ratio = std::log(cells[0] * cells[(1U << first) + (1U << second)] /
                                             cells[1U << first] / cells[1U << second]);
      const bool is_edge = simulation.model.graph().has_edge(first, second);
      EXPECT_NEAR(std::abs(log_odds_ratio), is_edge ? 2 : 0, is_edge ? 0.5 : 1e-9);
    }
  }
}

TEST(Simulate, RandomModelsHaveTheSizeAndKindAskedFor) {
  for (const int count : {12, 200}) {
    const TableShape shape = even_shape(numbered_names(count), {count == 12 ? 3 : 2}, 10);
    for (const Space space : {Space::decomposable, Space::graphical, Space::hierarchical}) {
      const Model model = simulate(shape, {.random = {.space = space, .degree = 3.5}}).model;
      EXPECT_EQ(model.edge_count(), count * 7 / 4);
      EXPECT_EQ(model.order(), 3);
      EXPECT_EQ(model.is_decomposable(), space == Space::decomposable);
      EXPECT_EQ(model.is_graphical(), space != Space::hierarchical);
    }
  }
  EXPECT_EQ(simulate_from_flags({{"variables", "5"}, {"density", "1"}, {"max_order", "5"}}).model,
            Model(5, {VariableSet::first(5)}));
  EXPECT_EQ(simulate_from_flags({{"degree", "0"}}).model, Model(10));
  EXPECT_EQ(simulate_from_flags({{"variables", "2"}}).model.edge_count(), 1);
}

TEST(Simulate, TheSeedDecidesTheTruthWhateverTheNumberOfCases) {
  const Simulation first = simulate_from_flags({{"seed", "3"}});
  const Simulation longer = simulate_from_flags({{"seed", "3"}, {"cases", "2e3"}});
  EXPECT_EQ(first.model, longer.model);
  EXPECT_EQ(first.effects.back().values, longer.effects.back().values);
  EXPECT_EQ(longer.table.total(), 2000);
  EXPECT_EQ(first.table.margin(VariableSet::first(10)),
            simulate_from_flags({{"seed", "3"}}).table.margin(VariableSet::first(10)));
  EXPECT_NE(first.model, simulate_from_flags({{"seed", "4"}}).model);
}

TEST(Simulate, SavedDataReadBackAsTheSameTable) {
  const Scratch scratch;
  TableShape shape = even_shape({"count", "a,\"b", "=c", "fixed"}, {3, 2, 2, 2}, 500);
  shape.variables[0].levels = {"NA", "-1", "007"};
  shape.margins[3] = {0, 1};
  const Simulation simulation = simulate(shape);
  EXPECT_TRUE(simulation.model.graph().neighbours(3).empty());
  const auto saved = save(simulation, scratch / "out", OutputFiles::Overwrite::same_analysis);
  const Table table = Analysis(load_config(saved.directory / "config.yaml")).table();
  EXPECT_EQ(table.margin(VariableSet::first(4)), simulation.table.margin(VariableSet::first(4)));
  EXPECT_EQ(table.variable_names(), (std::vector<std::string>{"count", "a,\"b", "'=c", "fixed"}));
  EXPECT_EQ(table.variables()[0].levels, (std::vector<std::string>{"NA", "-1", "'007"}));

  EXPECT_THROW((void)save(simulate(shape, {.seed = 2}), scratch / "out",
                          OutputFiles::Overwrite::same_analysis),
               InputError);
  scratch.write("mine/data.csv", "mine");
  EXPECT_THROW((void)save(simulation, scratch / "mine", OutputFiles::Overwrite::any_analysis),
               InputError);
  EXPECT_EQ(scratch.read("mine/data.csv"), "mine");
}

TEST(Simulate, LikeATableMeansIndependentWithItsMargins) {
  const std::string file = PRIMEJUMP_SOURCE_DIR "/configs/data/titanic.csv";
  const Table titanic = read_table(file);
  const Simulation simulation = simulate_from_flags({{"like", file}});
  EXPECT_EQ(simulation.model, Model(4));
  EXPECT_EQ(simulation.table.variables(), titanic.variables());
  EXPECT_EQ(simulation.table.total(), 2201);
  double first_cell = 1;
  for (int variable = 0; variable < 4; ++variable) {
    first_cell *= titanic.margin({variable})[0] / 2201;
  }
  EXPECT_NEAR(exact_probabilities(simulation)[0], first_cell, 1e-12);
  EXPECT_EQ(simulate_from_flags({{"like", file}, {"degree", "1"}}).model.edge_count(), 2);
}

TEST(Simulate, RefusalsNameTheFlagAndTheRemedy) {
  const std::vector<std::pair<Flags, std::vector<std::string>>> cases{
      {{{"variables", "30"}, {"model", ".^2"}}, {"--model:", "junction tree", "fewer edges"}},
      {{{"variables", "16"}, {"model", ".^16"}}, {"--model:", "too large"}},
      {{{"model", "[a,b]"}}, {"--model:", "'a'", "'variables'"}},
      {{{"model", "[]"}, {"degree", "1"}}, {"--degree:", "'model'"}},
      {{{"density", "1"}}, {"max_order:", "45 edges"}},
      {{{"density", "1.5"}}, {"--density:", "1.5", "0 to 1"}},
      {{{"degree", "10"}}, {"--degree:", "0 to 9"}},
      {{{"levels", "2,3"}}, {"--levels:", "10 variables"}},
      {{{"levels", "1"}}, {"--levels:", "2 to"}},
      {{{"variables", "a,b,a"}}, {"--variables:", "'a'"}},
      {{{"variables", "0"}}, {"--variables:", "1 to"}},
      {{{"cases", "1e12"}}, {"--cases:", "1 to"}},
      {{{"effect", "0"}}, {"--effect:", "above 0"}},
      {{{"space", "graphicl"}}, {"--space:", "'graphical'"}},
      {{{"like", "nowhere.csv"}}, {"--like:", "nowhere.csv"}}};
  for (const auto& [flags, parts] : cases) {
    try {
      ADD_FAILURE() << simulate_from_flags(flags).summary();
    } catch (const InputError& error) {
      expect_parts(error.what(), parts);
    }
  }
}

}  // namespace
}  // namespace primejump
