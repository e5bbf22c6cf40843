#include <atomic>
#include <limits>
#include <map>
#include <stdexcept>

#include <primejump/primejump.hpp>

#include "engine/embedding/support.hpp"

namespace primejump::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::array unusable{std::numeric_limits<double>::quiet_NaN(), infinity,
                              std::numeric_limits<double>::lowest()};
constexpr std::array spaces{Space::decomposable, Space::graphical, Space::hierarchical};

void run(const Problem& problem, const SearchOptions& options = {.steps = 5000}) {
  std::ignore = sample(problem, options);
}

Move move_for(Space space, double share) {
  Move move = space == Space::hierarchical ? term_toggle() : right_flip();
  move.share = share;
  return move;
}

void expect_same_edges(const Result& result, const Result& expected, double tolerance) {
  for (std::size_t edge = 0; edge < expected.edges.size(); ++edge) {
    EXPECT_NEAR(result.edges[edge].probability, expected.edges[edge].probability, tolerance);
  }
}

/// Between the chain's visits and the tempered posterior.
double total_variation(const Problem& problem, const StepperOptions& options) {
  std::map<Model, double> gaps;
  double total = 0;
  for (const RankedModel& ranked : sample(problem, {.listed_models = 200}).models) {
    total += gaps[ranked.model] =
        ranked.probability * std::exp(ranked.evidence.log_evidence * (1 / options.temperature - 1));
  }
  constexpr int draws = 30'000;
  Stepper chain(problem, options);
  for (int draw = 0; draw < draws; ++draw) {
    chain.step(4);
    gaps.at(chain.model()) -= total / draws;
  }
  double distance = 0;
  std::ranges::for_each(gaps, [&](const auto& gap) { distance += std::abs(gap.second) / 2; });
  return distance / total;
}

Table table_with(Holes holes) {
  return {{{"a", {"0", "1"}}, {"b", {"0", "1"}}, {"c", {"0", "1"}}},
          {{1, 0, 1, 0, 1, 0, 1}, {0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 1, 1, 1, 1}},
          {9, 4, 16, 12, 3, 8, 11},
          {},
          std::move(holes)};
}

Table table_with_gaps() {
  return table_with({.gappy_columns = {{0, 1}, {Holes::missing, 1}, {0, Holes::missing}},
                     .gappy_counts = {14, 9}});
}

TEST(StepperTest, SamplesThePosteriorWithEitherKindOfMove) {
  for (const Space space : spaces) {
    Problem problem = arbitrary_problem(space);
    problem.prior = ModelPrior::inclusion_probability(0.35);
    problem.forbid = {{"a", "d"}};
    EXPECT_LT(total_variation(problem, {}), 0.035);
    EXPECT_LT(total_variation(problem, {.temperature = 3, .moves = {move_for(space, 1)}}), 0.035);
    EXPECT_LT(total_variation(problem, {.moves = {move_for(space, 0.5)}}), 0.035);
  }
}

TEST(StepperTest, ObeysAWrongRatio) {
  Move move = lopsided_flip(1, 0.4, 1);
  move.share = 1;
  EXPECT_GT(total_variation(arbitrary_problem(Space::graphical), {.moves = {move}}), 0.2);
}

TEST(StepperTest, DoesNotDependOnHowStepsAreGrouped) {
  for (const auto& moves : {std::vector<Move>(), std::vector{right_flip()}}) {
    Stepper at_once(arbitrary_problem(Space::graphical, 6), {.moves = moves});
    Stepper one_by_one(arbitrary_problem(Space::graphical, 6), {.moves = moves});
    at_once.step(500);
    while (one_by_one.steps() < at_once.steps()) {
      one_by_one.step();
    }
    EXPECT_EQ(at_once.steps(), 500);
    EXPECT_EQ(at_once.model(), one_by_one.model());
  }
}

TEST(StepperTest, StartsAndMovesWhereItIsTold) {
  Stepper chain(arbitrary_problem(Space::decomposable), {.start = "[a,b][b,c]"});
  EXPECT_TRUE(chain.contains({1, 2}));
  EXPECT_FALSE(chain.contains({0, 2}));
  chain.move_to(parse_model("[a,b,c,d]", letters(4)));
  EXPECT_EQ(chain.log_evidence(), arbitrary_log_evidence({{0, 1, 2, 3}}));
  expect_error([&] { chain.move_to(parse_model("[a,b][b,c][a,c]", letters(4))); }, "outside");
  expect_error([&] { chain.move_to(Model(3)); }, "has 3 variables");
  expect_error([] { Stepper(arbitrary_problem(Space::graphical), {.temperature = 0}); },
               "temperature");
  expect_error([] { Stepper({.score = conjugate_score(table_with_gaps())}); }, "Use sample()");
}

TEST(StepperTest, KeepsItsModelWhenAPriorThrows) {
  for (const Space space : spaces) {
    Problem problem = arbitrary_problem(space);
    problem.prior = [](const Model& model) {
      return model.edge_count() == 0 ? 0.0 : throw std::domain_error("mine");
    };
    Stepper chain(problem);
    expect_error<std::domain_error>([&] { chain.step(100); }, "mine");
    EXPECT_EQ(chain.model(), Model(4));
  }
}

TEST(CustomMoveTest, RunsUnderAutoAndMatchesEnumeration) {
  for (const Space space : spaces) {
    const Problem problem = arbitrary_problem(space);
    const Result result = sample(problem, {.moves = {move_for(space, 0.8)}, .steps = 40'000});
    EXPECT_EQ(result.sampler, Sampler::collapsed);
    EXPECT_EQ(result.diagnostics.steps, 40'000);
    EXPECT_GT(result.diagnostics.temperatures.size(), 1U);
    EXPECT_GT(result.diagnostics.moves.at(0).accepted, 1000);
    // The draws, since the probabilities of so few models come from their scores.
    for (const Inclusion& edge : sample(problem).edges) {
      double with_edge = 0;
      double total = 0;
      for (const std::vector<Draw>& chain : result.draws) {
        total += static_cast<double>(chain.size());
        with_edge += static_cast<double>(std::ranges::count_if(
            chain, [&](const Draw& draw) { return draw.model.contains(edge.variables); }));
      }
      EXPECT_NEAR(with_edge / total, edge.probability, 0.04);
    }
  }
  EXPECT_EQ(sample(arbitrary_problem(Space::graphical), {.moves = {right_flip()}, .tolerance = 0.1})
                .sampler,
            Sampler::collapsed);
}

TEST(CustomMoveTest, DoesNotDependOnThreads) {
  const auto draws = [](int threads) {
    return draws_csv(sample(arbitrary_problem(Space::graphical, 6),
                            {.moves = {right_flip()}, .steps = 5000, .threads = threads}));
  };
  EXPECT_EQ(draws(1), draws(8));
}

TEST(CustomMoveTest, WorksWithMissingValues) {
  const Problem problem{.score = conjugate_score(table_with_gaps())};
  const Result result = sample(problem, {.moves = {right_flip()}, .steps = 100'000});
  EXPECT_GT(result.diagnostics.moves.at(0).accepted, 0);
  expect_same_edges(result, sample(problem, {.sampler = Sampler::joint, .steps = 30'000}), 0.06);
}

TEST(CustomMoveTest, IsRefusedWhereItWouldBeIgnored) {
  const Problem problem{.score = conjugate_score(table_with({}))};
  for (const Sampler sampler : {Sampler::enumerate, Sampler::joint}) {
    expect_error([&] { check(problem, {.sampler = sampler, .moves = {right_flip()}}); },
                 "only the collapsed sampler");
  }
  const Table lists = table_with({.unobserved = CellPattern{{0, 0}, {1, 0}, {2, 0}}});
  expect_error([&] { check({.score = conjugate_score(lists)}, {.moves = {right_flip()}}); },
               "moves: unobserved cells");
  for (const double share : {0.0, 1.0, unusable[0]}) {
    expect_error([&] { check(problem, {.moves = {move_for(Space::graphical, share)}}); }, "share");
  }
  expect_error([] { std::ignore = to_yaml({.search = {.moves = {right_flip()}}}); }, "moves");
}

TEST(UsersCodeTest, NumbersThatAreNotFiniteAreErrors) {
  for (const double value : unusable) {
    for (const Space space : spaces) {
      const Problem scored{.space = space,
                           .score = component_score(letters(4), [=](const Component& component) {
                             return component.variables == VariableSet{1, 2} ? value : 0;
                           })};
      expect_error([&] { run(scored); }, "for the component [b,c]");
      expect_error([&] { run(scored, {}); }, "for the component [b,c]");
      Problem weighed = arbitrary_problem(space);
      weighed.prior = [=](const Model& model) { return model.edge_count() == 2 ? value : 0; };
      expect_error([&] { run(weighed); }, "the model prior returned");
    }
    const Move move{.name = "odd", .propose = [=](const Model&, Random&) {
                      return Proposal{Model(4), value};
                    }};
    expect_error([&] { run(arbitrary_problem(Space::graphical), {.moves = {move}}); },
                 "the move 'odd' returned");
  }
  const Move empty{.propose = [](const Model&, Random&) { return Proposal{}; }};
  expect_error([&] { run(arbitrary_problem(Space::graphical), {.moves = {empty}}); },
               "a model of 0 variables");
}

TEST(UsersCodeTest, MinusInfinityRulesOutComponentsButNotSeparatorsAlone) {
  const auto ruling_out = [](bool with_supersets) {
    return Problem{.space = Space::decomposable,
                   .score = clique_score(letters(4), [=](const VariableSet& clique) {
                     const VariableSet pair{1, 2};
                     const bool is_out =
                         with_supersets ? pair.is_subset_of(clique) : pair == clique;
                     return is_out ? -infinity : 0;
                   })};
  };
  for (const SearchOptions& options : {SearchOptions(), SearchOptions{.steps = 5000}}) {
    EXPECT_EQ(sample(ruling_out(true), options).edge("b", "c").probability, 0);
    expect_error([&] { run(ruling_out(false), options); }, "must be ruled out too");
  }
}

TEST(UsersCodeTest, AnExceptionInOneChainEndsThemAll) {
  std::atomic<int> calls = 0;
  const Move move{.propose = [&](const Model& model, Random& random) {
    return ++calls == 20'000 ? throw std::domain_error("mine")
                             : right_flip().propose(model, random);
  }};
  const SearchOptions endless{.moves = {move}, .steps = 1'000'000'000'000, .threads = 8};
  const Problem problem = arbitrary_problem(Space::graphical);
  expect_error<std::domain_error>([&] { run(problem, endless); }, "mine");
  const Observer observer{.on_progress = [](const Progress&) { throw std::domain_error("mine"); }};
  expect_error<std::domain_error>([&] { std::ignore = sample(problem, endless, observer); },
                                  "mine");
}

TEST(UsersCodeTest, AnExceptionComesOutOfEveryStageOfARun) {
  for (const Space space : spaces) {
    for (int last = 1; last < 20'000; last *= 3) {
      std::atomic<int> calls = 0;
      Problem problem = arbitrary_problem(space, 5);
      problem.prior = [&](const Model&) { return ++calls == last ? throw std::bad_cast() : 0.0; };
      bool threw = false;
      try {
        run(problem, {.steps = 2000, .threads = 4});
      } catch (const std::bad_cast&) {
        threw = true;
      }
      EXPECT_EQ(threw, calls >= last);
    }
  }
}

TEST(CustomScoreTest, RefusesWhatItCannotScore) {
  const auto flat = [](const VariableSet&) { return 0.0; };
  expect_error([&] { run({.score = clique_score(letters(4), flat)}, {}); }, "Space::decomposable");
  expect_error([&] { std::ignore = clique_score({"a", "a"}, flat); }, "repeated");
  expect_error([] { std::ignore = clique_score({"a"}, {}); }, "empty");
}

}  // namespace
}  // namespace primejump::test
