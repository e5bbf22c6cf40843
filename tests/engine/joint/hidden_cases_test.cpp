#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/samplers/cached_score.hpp>
#include <primejump/samplers/log_math.hpp>
#include <primejump/samplers/model_space.hpp>
#include <primejump/search/search.hpp>

#include "engine/evidence/tables.hpp"

namespace primejump::test {
namespace {

constexpr Table::Level gap = Holes::missing;
using Row = std::vector<Table::Level>;
using LogWeights = std::map<Model, double>;

Table with_holes(const Cells& cells, Holes holes, const std::vector<Row>& gappy = {}) {
  const Table complete = cells.plus(static_cast<double>(cells.values.size())).table();
  std::vector<std::vector<Table::Level>> columns(cells.levels.size());
  holes.gappy_columns.resize(gappy.empty() ? 0 : columns.size());
  holes.gappy_counts.assign(gappy.size(), 1);
  for (int variable = 0; variable < cells.variable_count(); ++variable) {
    for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
      columns[variable].push_back(cells.level(cell, variable));
    }
    for (const Row& row : gappy) {
      holes.gappy_columns[variable].push_back(row[variable]);
    }
  }
  return {complete.variables(), std::move(columns), cells.values, {}, std::move(holes)};
}

bool matches(const Cells& cells, std::size_t cell, const CellPattern& pattern) {
  return std::ranges::all_of(pattern, [&](const auto& setting) {
    return cells.level(cell, setting.first) == setting.second;
  });
}

/// Every completed table, with the number of ways to reach it.
std::map<std::vector<double>, double> completions(const Cells& cells, const std::vector<Row>& gappy,
                                                  const std::vector<CellPattern>& barred = {}) {
  std::map<std::vector<double>, double> tables{{cells.values, 1}};
  for (const Row& row : gappy) {
    CellPattern seen;
    for (int variable = 0; variable < cells.variable_count(); ++variable) {
      if (row[variable] != gap) {
        seen[variable] = row[variable];
      }
    }
    std::map<std::vector<double>, double> next;
    for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
      const auto has = [&](const CellPattern& pattern) { return matches(cells, cell, pattern); };
      if (!has(seen) || std::ranges::any_of(barred, has)) {
        continue;
      }
      for (const auto& [values, ways] : tables) {
        std::vector<double> more = values;
        ++more[cell];
        next[more] += ways;
      }
    }
    tables = std::move(next);
  }
  return tables;
}

/// Adds each model's evidence on a table without hidden cases, times a weight.
void add_evidence(LogWeights& sums, const std::vector<Model>& models, const Table& table,
                  double log_weight, bool verifies) {
  const auto score = conjugate_score(table);
  const CachedScore fast(*score, 4096);
  for (const Model& model : models) {
    const double log_evidence =
        verifies && !model.is_decomposable()
            ? compare(*score, {&model, 1}, {.threads = 1}).models.front().evidence.log_evidence
            : fast.log_evidence(model);
    double& sum = sums.try_emplace(model, log_zero).first->second;
    sum = log_add(sum, log_weight + log_evidence);
  }
}

std::vector<Model> models_of(Space space, int variable_count, Constraints constraints = {}) {
  return enumerate_models(ModelSpace(space, variable_count, std::move(constraints)), 200)
      .value_or(std::vector<Model>());
}

/// Under a uniform prior on the models.
void expect_posterior(const Result& result, const LogWeights& truth, double slack = 0.002) {
  double total = log_zero;
  std::ranges::for_each(truth, [&](const auto& entry) { total = log_add(total, entry.second); });
  EXPECT_TRUE(result.converged) << result.verdict;
  for (const RankedModel& ranked : result.models) {
    ASSERT_TRUE(truth.contains(ranked.model));
    EXPECT_NEAR(ranked.probability, std::exp(truth.at(ranked.model) - total),
                (4 * ranked.probability_se) + slack);
  }
}

Result search(const Table& table, Space space, SearchOptions options,
              PopulationOptions population = {}) {
  options.tolerance = 0.01;
  return sample({.space = space,
                 .score = conjugate_score(table),
                 .prior = ModelPrior::uniform(),
                 .population = population},
                options);
}

TEST(MissingValues, MatchTheExactAnswerOnCzechWithGaps) {
  const Table table = read_table(PRIMEJUMP_SOURCE_DIR "/tests/engine/joint/data/czech_gaps.csv");
  constexpr std::array exact{0.82349, 0.13863, 0.10208, 0.47176, 0.10975, 0.10926};
  for (const Sampler sampler : {Sampler::automatic, Sampler::collapsed}) {
    const Result result = sample({.space = Space::decomposable, .score = conjugate_score(table)},
                                 {.sampler = sampler, .tolerance = 0.005});
    EXPECT_TRUE(result.converged) << result.verdict;
    for (std::size_t edge = 0; edge < exact.size(); ++edge) {
      EXPECT_NEAR(result.edges[edge].probability, exact.at(edge), 0.015);
    }
  }
}

// The collapsed sampler's target is the fast grade of the completed tables, and the joint one's is
// the true evidence.
TEST(MissingValues, MatchASumOverCompletionsWithHollowModels) {
  Cells cells({2, 2, 2});
  cells.values = {9, 2, 2, 3, 1, 3, 3, 8};
  const std::vector<Row> gappy{{gap, 0, 1}, {gap, 0, 1}, {1, gap, gap}, {0, 1, gap}, {gap, 1, 1}};
  const std::vector<Model> models = models_of(Space::hierarchical, 3);
  for (const Sampler sampler : {Sampler::joint, Sampler::collapsed}) {
    const bool verifies = sampler == Sampler::joint;
    LogWeights truth;
    for (Cells completed = cells; const auto& [values, ways] : completions(cells, gappy)) {
      completed.values = values;
      add_evidence(truth, models, completed.table(), std::log(ways), verifies);
    }
    expect_posterior(search(with_holes(cells, {}, gappy), Space::hierarchical,
                            {.sampler = sampler, .verify = verifies}),
                     truth);
  }
}

// Half the cases lack a value, so imputations hold a model back, and the slow moves are in use.
TEST(MissingValues, AreImputedAlikeByBothSamplers) {
  Random random(4, Purpose::resampling, 0);
  const Cells cells = random_cells({3, 2, 3, 2}, 70, random);
  const Cells others = random_cells(cells.levels, 70, random);
  std::vector<Row> gappy;
  for (std::size_t cell = 0; cell < others.values.size(); ++cell) {
    for (int copy = 0; copy < others.values[cell]; ++copy) {
      Row& row = gappy.emplace_back(4);
      std::ranges::generate(row,
                            [&, variable = 0]() mutable { return others.level(cell, variable++); });
      // Whether a value is missing depends on one that is seen.
      row[row[1] == 0 ? 0 : 2 + random.below(2)] = gap;
    }
  }
  const Table table = with_holes(cells, {}, gappy);
  const Result joint = search(table, Space::decomposable, {.sampler = Sampler::joint});
  const Result collapsed = search(table, Space::decomposable, {.sampler = Sampler::collapsed});
  EXPECT_TRUE(collapsed.converged) << collapsed.verdict;
  for (std::size_t edge = 0; edge < joint.edges.size(); ++edge) {
    EXPECT_NEAR(
        collapsed.edges[edge].probability, joint.edges[edge].probability,
        4 * std::hypot(collapsed.edges[edge].probability_se, joint.edges[edge].probability_se));
  }
}

TEST(MissingValues, NeedNoCompleteCase) {
  const Cells none({2, 2, 2});
  const std::vector<Row> gappy{{0, 0, gap}, {0, 0, gap}, {1, 1, gap}, {1, 1, gap},
                               {gap, 0, 1}, {gap, 1, 0}, {1, gap, 0}};
  LogWeights truth;
  for (Cells completed = none; const auto& [values, ways] : completions(none, gappy)) {
    completed.values = values;
    add_evidence(truth, models_of(Space::graphical, 3), completed.table(), std::log(ways), false);
  }
  for (const Sampler sampler : {Sampler::joint, Sampler::collapsed}) {
    expect_posterior(search(with_holes(none, {}, gappy), Space::graphical, {.sampler = sampler}),
                     truth);
  }
}

// In the last pattern a pair's statistic is half a sum of others, so the parameters that a model
// keeps change the scale of its prior's constant.
TEST(ImpossibleCells, AreRespectedByTheJointSampler) {
  const std::vector<std::vector<CellPattern>> patterns{{{{0, 0}, {1, 0}}},
                                                       {{{0, 1}, {1, 0}, {2, 1}}, {{2, 0}, {3, 0}}},
                                                       {{{0, 1}, {1, 0}, {2, 0}},
                                                        {{0, 0}, {1, 1}, {2, 0}},
                                                        {{0, 0}, {1, 0}, {2, 1}},
                                                        {{0, 1}, {1, 1}, {2, 1}}}};
  Random random(6, Purpose::resampling, 0);
  for (const std::vector<CellPattern>& impossible : patterns) {
    Cells cells = random_cells({2, 2, 2, 2}, 90, random);
    for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
      const auto has = [&](const CellPattern& pattern) { return matches(cells, cell, pattern); };
      cells.values[cell] = std::ranges::any_of(impossible, has) ? 0 : cells.values[cell];
    }
    const Table table = with_holes(cells, {.impossible = impossible});
    const Result truth = search(table, Space::hierarchical, {.sampler = Sampler::enumerate});
    LogWeights weights;
    for (const RankedModel& ranked : truth.models) {
      weights[ranked.model] = std::log(ranked.probability);
    }
    const SearchOptions options{.sampler = Sampler::joint, .listed_models = 10};
    expect_posterior(search(table, Space::hierarchical, options), weights, 0.005);
  }
}

// The second question is put only to those who say yes to the first, so no gap in one of the two
// can change alone.
TEST(ImpossibleCells, BoundTheImputations) {
  Cells cells({2, 3, 2});
  cells.values = {7, 0, 0, 1, 0, 2, 1, 0, 0, 4, 0, 3};
  const std::vector<CellPattern> impossible{{{0, 0}, {1, 1}}, {{0, 0}, {1, 2}}, {{0, 1}, {1, 0}}};
  const std::vector<Row> gappy{
      {gap, gap, 1}, {gap, gap, 1}, {gap, gap, 0}, {1, gap, 0}, {0, 0, gap}};
  for (const Sampler sampler : {Sampler::joint, Sampler::collapsed}) {
    LogWeights truth;
    for (Cells completed = cells;
         const auto& [values, ways] : completions(cells, gappy, impossible)) {
      completed.values = values;
      add_evidence(truth, models_of(Space::graphical, 3),
                   with_holes(completed, {.impossible = impossible}), std::log(ways), false);
    }
    expect_posterior(search(with_holes(cells, {.impossible = impossible}, gappy), Space::graphical,
                            {.sampler = sampler, .verify = false}),
                     truth);
  }
}

struct SizeCase {
  SizePrior prior;
  std::function<double(double)> log_prior;
};

TEST(UnobservedCells, MatchASumOverThePopulationsSize) {
  Cells cells({2, 2, 2});
  cells.values = {0, 14, 9, 11, 8, 10, 7, 13};
  constexpr double seen = 72;
  const Holes holes{.unobserved = CellPattern{{0, 0}, {1, 0}, {2, 0}}};
  const std::array priors{
      SizeCase{{}, [](double size) { return -std::log(size); }},
      SizeCase{{.shape = -1}, [](double size) { return -std::log(size * (size - 1)); }},
      SizeCase{{.shape = 9, .rate = 0.06}, [](double size) {
                 return log_gamma(size + 9) - log_gamma(size + 1) - (size * std::log(1.06));
               }}};
  const std::vector<Model> models = models_of(Space::hierarchical, 3, {.forbidden = {{0, 1, 2}}});
  std::array<LogWeights, priors.size()> truths;
  for (int unseen = 0; unseen < 250; ++unseen) {
    Cells completed = cells;
    completed.values.front() = unseen;
    LogWeights evidences;
    add_evidence(evidences, models, completed.table(),
                 log_gamma(seen + unseen + 1) - log_gamma(unseen + 1), true);
    for (std::size_t index = 0; index < priors.size(); ++index) {
      for (const auto& [model, log_evidence] : evidences) {
        double& sum = truths.at(index).try_emplace(model, log_zero).first->second;
        sum = log_add(sum, log_evidence + priors.at(index).log_prior(seen + unseen));
      }
    }
  }
  for (std::size_t index = 0; index < priors.size(); ++index) {
    SCOPED_TRACE(index);
    expect_posterior(search(with_holes(cells, holes), Space::hierarchical, {},
                            {.prior = priors.at(index).prior}),
                     truths.at(index));
  }
}

TEST(UnobservedCells, CombineWithGroupsAndGaps) {
  // Two lists, and a group that one case lacks.
  Cells cells({2, 2, 2});
  cells.values = {0, 3, 4, 14, 0, 9, 3, 10};
  const std::vector<Row> gappy{{1, 0, gap}, {0, gap, 1}};
  const CellPattern unobserved{{0, 0}, {1, 0}};
  constexpr double seen = 45;
  const std::vector<Model> models = models_of(Space::graphical, 3, {.forbidden = {{0, 1}}});
  LogWeights truth;
  for (Cells completed = cells;
       const auto& [values, ways] : completions(cells, gappy, {unobserved})) {
    completed.values = values;
    for (int first = 0; first < 20; ++first) {
      for (int second = 0; second < 40; ++second) {
        completed.values[0] = first;
        completed.values[4] = second;
        add_evidence(truth, models, completed.table(),
                     std::log(ways) + log_gamma(seen + first + second) - log_gamma(first + 1) -
                         log_gamma(second + 1),
                     false);
      }
    }
  }
  expect_posterior(
      search(with_holes(cells, {.unobserved = unobserved}, gappy), Space::graphical, {}), truth);
}

// The third list does not cover the second group, where the first two depend on each other.
TEST(UnobservedCells, ForbidTheTermThatJoinsAllTheListsOfOneGroup) {
  Cells cells({2, 2, 2, 2});
  cells.values = {0, 100, 100, 100, 100, 100, 100, 100, 0, 30, 30, 400, 0, 0, 0, 0};
  const auto score =
      conjugate_score(with_holes(cells, {.impossible = {{{2, 1}, {3, 1}}},
                                         .unobserved = CellPattern{{0, 0}, {1, 0}, {2, 0}}}));
  EXPECT_THROW(check({.score = score, .require = {{"a", "b", "d"}}}), SettingError);
  EXPECT_NO_THROW(check({.score = score, .require = {{"a", "c", "d"}}}));
  const Result result = sample({.score = score}, {.steps = 2000, .verify = false});
  for (const RankedModel& ranked : result.models) {
    EXPECT_FALSE(ranked.model.contains({0, 1, 3}));
  }
}

TEST(UnobservedCells, RefuseWhatTheDataCannotIdentify) {
  Cells cells({2, 2, 2});
  cells.values = {0, 3, 4, 14, 0, 9, 3, 10};
  const auto score =
      conjugate_score(with_holes(cells, {.unobserved = CellPattern{{0, 0}, {1, 0}}}));
  EXPECT_THROW(check({.score = score, .require = {{"a", "b"}}}), SettingError);
  EXPECT_NO_THROW(
      check({.score = score, .require = {{"a", "b"}}, .population = {.all_lists_term = true}}));
  EXPECT_THROW(check({.score = score, .population = {.prior = {.shape = 1}}}), SettingError);
  EXPECT_THROW(check({.score = score}, {.sampler = Sampler::enumerate}), SettingError);
}

}  // namespace
}  // namespace primejump::test
