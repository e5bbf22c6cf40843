#include <primejump/conditional/conditional.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <primejump/primejump.hpp>
#include <primejump/samplers/cached_score.hpp>
#include <primejump/samplers/log_math.hpp>
#include <primejump/samplers/random.hpp>

#include "engine/io/support.hpp"

namespace primejump {
namespace {

using Cell = std::vector<int>;
using Words = std::vector<std::string>;

const std::string data = PRIMEJUMP_SOURCE_DIR "/configs/data/";

SearchOptions quick(ConditionalOptions conditional = {}) {
  return {.conditional = std::move(conditional), .verify = false};
}

/// Variables a, b, ... and counts with about Poisson noise around the given means.
Table noisy_table(const std::vector<int>& levels, const std::function<double(const Cell&)>& mean,
                  std::uint64_t seed = 1, Holes holes = {}) {
  Random random(seed, Purpose::conditioning, 0);
  std::vector<Variable> variables;
  int cells = 1;
  for (char name = 'a'; const int count : levels) {
    Variable& variable = variables.emplace_back(Variable{std::string(1, name++), {}});
    for (int level = 0; level < count; ++level) {
      variable.levels.push_back(std::to_string(level));
    }
    cells *= count;
  }
  std::vector<std::vector<Table::Level>> columns(levels.size());
  std::vector<double> counts(cells);
  for (int rest_of = 0; double& count : counts) {
    Cell cell(levels.size());
    for (int rest = rest_of++, variable = 0; variable < std::ssize(levels); ++variable) {
      columns[variable].push_back(cell[variable] = rest % levels[variable]);
      rest /= levels[variable];
    }
    const double limit = mean(cell);
    for (double time = random.exponential(); time < limit; ++count) {
      time += random.exponential();
    }
  }
  return {std::move(variables), std::move(columns), std::move(counts), {}, std::move(holes)};
}

/// The factor that gives two variables this log odds ratio.
double joined(int first, int second, double log_odds_ratio) {
  return std::exp((first == second ? 0.25 : -0.25) * log_odds_ratio);
}

Problem hierarchical(const Table& table, const ConjugateOptions& options = {}) {
  return {.space = Space::hierarchical, .score = conjugate_score(table, options)};
}

ConditionalResult from_file(const std::string& file, const Words& settings = {}) {
  return search_conditionally(Analysis(load_config(data + file, settings)));
}

const LocalInteraction* find_local(const ConditionalResult& result, const VariableSet& given,
                                   const VariableSet& term) {
  for (const ConditioningSet& set : result.conditioning_sets) {
    for (const LocalInteraction& local : set.local_interactions) {
      if (set.variables == given && local.variables == term) {
        return &local;
      }
    }
  }
  return nullptr;
}

TEST(Conditional, FindsTheBestLectureModelWithoutSettings) {
  const ConditionalResult result = from_file("lecture_simulated.csv", {"search.verify=false"});
  EXPECT_EQ(result.space, Space::hierarchical);
  // The model that long runs of the sampler put first, far above Kim's -190784.65.
  EXPECT_NEAR(result.models.front().evidence.log_evidence, -190577.83, 0.01);
  EXPECT_GE(result.visible_order, 3);
}

TEST(Conditional, AgreesWithEnumerationOnSmallTables) {
  for (const char* file : {"haireyecolor.csv", "titanic.csv"}) {
    for (const char* space : {"decomposable", "graphical", "hierarchical"}) {
      const Analysis analysis(load_config(
          data + file, Words{"search.verify=false", std::string("search.space=") + space}));
      const RankedModel expected = analysis.search().models.front();
      const RankedModel found = search_conditionally(analysis).models.front();
      EXPECT_EQ(found.model, expected.model) << file << space;
      EXPECT_NEAR(found.probability, expected.probability, 0.002) << file << space;
    }
  }
}

// With a variable in every generator, the evidence is its own times that of each stratum under the
// slice of the prior table.
TEST(Conditional, GivesEachStratumTheSliceOfThePriorTable) {
  const Table table =
      noisy_table({2, 3, 2, 2}, [](const Cell& cell) { return 60 * joined(cell[0], cell[2], 2); });
  const PriorTable expert{{{.variables = {0, 1}, .weights = {1, 5, 2, 2, 9, 1}},
                           {.variables = {2, 3}, .weights = {1, 2, 3, 4}}}};
  for (const PriorTable& prior_table : {PriorTable(), expert}) {
    Problem problem = hierarchical(table, {.alpha = 7, .prior_table = prior_table});
    problem.forbid = {{"a", "d"}, {"c", "d"}};
    const ConditionalResult result = search_conditionally(problem, quick({.sets = {{"b"}}}));
    const CachedScore score(*problem.score);
    double log_evidence = score.log_evidence(Component{{1}});
    for (const Stratum& stratum : result.conditioning_sets.at(0).strata) {
      ASSERT_EQ(stratum.structure, (Structure{{0, 2}, {3}}));
      log_evidence += stratum.log_evidence;
    }
    EXPECT_NEAR(log_evidence, score.log_evidence(Model(4, {{0, 1, 2}, {1, 3}})), 1e-6);
  }
}

TEST(Conditional, GivesAStratumThePosteriorOfItsOwnTable) {
  const auto mean = [](const Cell& cell) { return 12 * joined(cell[0], cell[1], 0.9); };
  const Table alone = noisy_table({2, 2, 2}, mean);
  // The same draws fill the first stratum.
  const Table whole = noisy_table({2, 2, 2, 2}, mean);
  const RankedModel expected = sample(hierarchical(alone, {.alpha = 2}), quick()).models.front();
  const Stratum found =
      search_conditionally(hierarchical(whole, {.alpha = 4}), quick({.sets = {{"d"}}}))
          .conditioning_sets.at(0)
          .strata.at(0);
  EXPECT_EQ(found.structure, expected.model.generators());
  EXPECT_LT(expected.probability, 0.9);
  EXPECT_NEAR(found.probability, expected.probability, 0.003);
}

TEST(Conditional, ReportsTheOneStratumThatHasAnInteraction) {
  // Stronger relations draw the trees to the other variables.
  const Table table = noisy_table({2, 2, 3, 2, 2, 2, 2}, [](const Cell& cell) {
    return 30 * joined(cell[0], cell[1], cell[2] == 1 ? 1.5 : 0) * joined(cell[3], cell[4], 2) *
           joined(cell[5], cell[6], 2) * joined(cell[0], cell[3], 1) * joined(cell[1], cell[3], 1);
  });
  const ConditionalResult result = search_conditionally(hierarchical(table), quick());
  EXPECT_TRUE(result.models.front().model.contains({0, 1, 2}));
  const LocalInteraction* local = find_local(result, {2}, {0, 1});
  ASSERT_NE(local, nullptr) << describe(table, result);
  EXPECT_EQ(local->present, std::vector{1});
  EXPECT_EQ(local->absent, (std::vector{0, 2}));
  expect_parts(describe(table, result), {"[a,b] holds in some strata only", "present: c=1\n"});
  expect_parts(to_dot(table, result), {"In some strata only: [a,b]"});
  const auto json = nlohmann::json::parse(to_json(table, result));
  EXPECT_EQ(json["conditioning_sets"].back()["origin"], "follow_up");
  EXPECT_EQ(json["models"][0]["grade"], "fast");
}

TEST(Conditional, TellsAbsenceFromTooFewCases) {
  // By level of c: present; absent; present but too few to show it; a is constant; skipped.
  const Table table = noisy_table(
      {2, 2, 5},
      [](const Cell& cell) {
        constexpr std::array sizes{500.0, 500.0, 9.0, 500.0, 1.0};
        return cell[2] == 3 && cell[0] == 1
                   ? 0
                   : sizes.at(cell[2]) * joined(cell[0], cell[1], cell[2] == 1 ? 0 : 0.8);
      },
      2);
  const ConditionalResult result =
      search_conditionally(hierarchical(table), quick({.sets = {{"c"}}, .min_cases = 20}));
  const std::vector<Stratum>& strata = result.conditioning_sets.at(0).strata;
  EXPECT_EQ(strata.at(2).structure, (Structure{{0}, {1}}));
  EXPECT_EQ(strata.at(3).constant, VariableSet{0});
  EXPECT_EQ(strata.at(4).status, Stratum::Status::too_small);
  const LocalInteraction* local = find_local(result, {2}, {0, 1});
  ASSERT_NE(local, nullptr);
  EXPECT_EQ(local->present, std::vector{0});
  EXPECT_EQ(local->absent, std::vector{1});
  EXPECT_EQ(local->undecided, (std::vector{2, 3, 4}));
  EXPECT_EQ(result.hidden, Structure{VariableSet{2}});
}

TEST(Conditional, ReportsNothingLocalWhereEveryStratumHasTheSameInteractions) {
  int differing = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Table table = noisy_table(
        {2, 2, 2, 6},
        [](const Cell& cell) {
          return std::pow(2.2, cell[3]) * 6 * joined(cell[0], cell[1], 0.7) *
                 joined(cell[1], cell[2], 0.4);
        },
        seed);
    const ConditioningSet set =
        search_conditionally(hierarchical(table), quick({.sets = {{"d"}}})).conditioning_sets.at(0);
    differing += set.strata.front().structure != set.strata.back().structure ? 1 : 0;
    EXPECT_TRUE(set.local_interactions.empty()) << seed;
  }
  EXPECT_GT(differing, 15);
}

TEST(Conditional, DropsALevelThatAStratumCannotHave) {
  const Table table = read_table(data + "titanic.csv",
                                 {.structural_zeros = {{{"Class", "Crew"}, {"Age", "Child"}}}});
  const PriorTable expert{{{{0, 1}, {1, 2, 3, 4, 5, 6, 7, 8}}}};
  for (const PriorTable& shape : {PriorTable(), expert}) {
    const Problem problem{.space = Space::hierarchical,
                          .score = conjugate_score(table, {.prior_table = shape})};
    EXPECT_EQ(
        search_conditionally(problem, quick({.sets = {{"Age"}, {"Sex"}}})).models.front().model,
        sample(problem, quick()).models.front().model);
  }
}

TEST(Conditional, SlicesAPriorThatAvoidsImpossibleCells) {
  // With c=0 the impossible cell is all that joins a and b; with c=1 they interact.
  const Table table = noisy_table(
      {2, 3, 2},
      [](const Cell& cell) {
        return cell == Cell{1, 2, 0} ? 0 : 200 * joined(cell[0], cell[1], 2.0 * cell[2]);
      },
      1, {.impossible = {{{0, 1}, {1, 2}, {2, 0}}}});
  const auto result = search_conditionally(hierarchical(table), quick({.sets = {{"c"}}}));
  const std::vector<Stratum>& strata = result.conditioning_sets.at(0).strata;
  EXPECT_EQ(strata.at(0).structure, (Structure{{0}, {1}}));
  ASSERT_NE(find_local(result, {2}, {0, 1}), nullptr);
  // The second stratum has six of the eleven possible cells.
  double expected = log_gamma(6.0 / 11) - log_gamma((6.0 / 11) + strata.at(1).cases);
  const std::vector<double> counts = table.margin({0, 1, 2});
  for (const double count : std::span(counts).last(6)) {
    expected += log_gamma(count + (1.0 / 11)) - log_gamma(1.0 / 11);
  }
  EXPECT_NEAR(strata.at(1).log_evidence, expected, 1e-6);
}

TEST(Conditional, RepairsWhatTheSetsCannotSee) {
  // A parity: no pair of its variables is related.
  const Table table = noisy_table({2, 2, 2, 2, 2}, [](const Cell& cell) {
    return 50 * joined((cell[0] + cell[1] + cell[2]) % 2, cell[3], 2);
  });
  const auto result = search_conditionally(hierarchical(table), quick({.sets = {{"a"}, {"b"}}}));
  EXPECT_EQ(result.hidden, Structure{(VariableSet{0, 1})});
  EXPECT_EQ(result.combined, Model(5, {{0, 2, 3}, {1, 2, 3}}));
  EXPECT_EQ(result.models.front().model, Model(5, {{0, 1, 2, 3}}));
}

TEST(Conditional, ChoosesSetsThatSeeEveryInteractionUpToTheOrder) {
  for (const auto& [order, size] : {std::pair(2, 3), std::pair(3, 2), std::pair(4, 1)}) {
    const ConditionalResult result = search_conditionally(
        hierarchical(read_table(data + "czech.csv")), quick({.order = order, .size = size}));
    std::vector<VariableSet> sets;
    for (const ConditioningSet& set : result.conditioning_sets) {
      EXPECT_LE(set.variables.size(), size);
      sets.push_back(set.variables);
    }
    for (const VariableSet& term : terms_of(Structure{VariableSet::first(6)})) {
      EXPECT_TRUE(term.size() > order || is_visible(term, sets));
    }
  }
}

TEST(Conditional, HonoursTheConstraints) {
  const ConditionalResult result =
      from_file("czech.csv", {"search.require=[[systol, family]]", "search.max_order=2",
                              "search.forbid=[[mental, phys]]", "search.verify=false"});
  const VariableSet required{3, 5};
  const VariableSet forbidden{1, 2};
  for (const RankedModel& ranked : result.models) {
    EXPECT_TRUE(ranked.model.contains(required));
    EXPECT_FALSE(ranked.model.contains(forbidden));
    EXPECT_EQ(ranked.model.order(), 2);
  }
  for (const ConditioningSet& set : result.conditioning_sets) {
    EXPECT_FALSE(is_within(forbidden, set.structure));
    EXPECT_EQ(is_within(required, set.structure), !set.variables.intersects(required));
  }
}

TEST(Conditional, DoesNotDependOnTheThreads) {
  const Table table = read_table(data + "czech.csv");
  const auto run = [&](int threads) {
    return to_json(table, search_conditionally(hierarchical(table), {.threads = threads}));
  };
  EXPECT_EQ(run(1), run(8));
}

TEST(Conditional, ReturnsAModelWhenStoppedAtOnce) {
  const std::stop_source source;
  source.request_stop();
  const Table table = read_table(data + "czech.csv");
  const auto result = search_conditionally(hierarchical(table), {}, {.stop = source.get_token()});
  EXPECT_TRUE(result.interrupted);
  EXPECT_FALSE(result.models.empty());
  expect_parts(describe(table, result), {"for lack of time"});
}

TEST(Conditional, StartLeavesThePosteriorAlone) {
  const Table table = read_table(data + "titanic.csv");
  for (const Space space : {Space::decomposable, Space::graphical, Space::hierarchical}) {
    const Problem problem{.space = space, .score = conjugate_score(table, {.alpha = 30})};
    const Result exact = sample(problem, quick());
    const Result guided = sample(
        problem,
        {.sampler = Sampler::collapsed, .start = "conditional", .steps = 100'000, .verify = false});
    for (std::size_t edge = 0; edge < exact.edges.size(); ++edge) {
      EXPECT_NEAR(guided.edges[edge].probability, exact.edges[edge].probability, 0.01);
    }
  }
}

TEST(Conditional, DefaultStartPutsOneLectureChainAtTheRepairedModel) {
  const Result result = sample(hierarchical(read_table(data + "lecture_simulated.csv")),
                               {.steps = 1, .verify = false});
  const auto is_near_the_best = [](const std::vector<Draw>& draws) {
    return draws.front().log_posterior > -191'000;
  };
  EXPECT_NEAR(result.models.front().evidence.log_evidence, -190577.83, 0.01);
  EXPECT_EQ(std::ranges::count_if(result.draws, is_near_the_best), 1);
}

TEST(Conditional, SaysWhatToChange) {
  const std::vector<std::pair<Words, Words>> cases{
      {{"conditional.sets=[[smok]]"}, {"conditional.sets", "Did you mean 'smoke'"}},
      {{"conditional.sets=[[smoke]]", "conditional.min_cases=1000"},
       {"961 cases", "lower conditional.min_cases"}},
      {{"conditional.min_cases=2000"}, {"conditional.min_cases", "Lower it"}},
      {{"conditional.sets=[[smoke, mental, phys, systol, protein]]"}, {"at most 4"}},
      {{"conditional.order=1"}, {"conditional.order", "from 2"}},
      {{"search.score=pseudo"}, {"search.score: conjugate"}},
      {{"data.variables=[smoke, phys]"}, {"three variables"}}};
  for (const auto& [settings, parts] : cases) {
    try {
      static_cast<void>(from_file("czech.csv", settings));
      ADD_FAILURE() << settings.front();
    } catch (const InputError& error) {
      expect_parts(error.what(), parts);
    }
  }
  const Table capture = noisy_table({2, 2, 2},
                                    [](const Cell& cell) {
                                      return cell == Cell{0, 0, 0} ? 0 : 50;
                                    },
                                    1, {.unobserved = CellPattern{{0, 0}, {1, 0}, {2, 0}}});
  EXPECT_THROW(static_cast<void>(search_conditionally(Analysis({}, capture))), InputError);
}

}  // namespace
}  // namespace primejump
