#include <primejump/embedding/check_move.hpp>

#include <atomic>
#include <numbers>

#include "engine/embedding/support.hpp"

namespace primejump::test {
namespace {

using Kind = MoveFault::Kind;
using testing::HasSubstr;

MoveCheck checked(const Move& move, Space space = Space::graphical, std::int64_t draws = 1500) {
  return check_move(arbitrary_problem(space), move, {.draws = draws});
}

MoveFault only_fault(const MoveCheck& check, Kind kind) {
  EXPECT_EQ(check.faults.size(), 1U) << check.summary();
  EXPECT_EQ(check.faults.at(0).kind, kind) << check.summary();
  return check.faults.at(0);
}

/// Adds with a random chance, and states the ratio of the way that it took.
Move flip_with_auxiliary(double error) {
  return {.propose = [=](const Model& model, Random& random) {
    const double chance = 0.3 + (0.7 * random.uniform());
    return lopsided_flip(chance, 1, error / chance).propose(model, random);
  }};
}

TEST(CheckMoveTest, PassesRightMovesInEverySpace) {
  for (const auto& [space, move, models] : {std::tuple(Space::graphical, right_flip(), 64),
                                            std::tuple(Space::decomposable, right_flip(), 61),
                                            std::tuple(Space::hierarchical, term_toggle(), 114)}) {
    const MoveCheck check = checked(move, space);
    EXPECT_TRUE(check.passed()) << check.summary();
    EXPECT_EQ(check.models, models);
    EXPECT_EQ(check.classes, 1);
  }
}

TEST(CheckMoveTest, AccusesNoRightMoveWhateverTheSeed) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const MoveCheck check = check_move(arbitrary_problem(Space::graphical, 3),
                                       flip_with_auxiliary(1), {.draws = 1500, .seed = seed});
    EXPECT_TRUE(check.passed()) << check.summary();
  }
}

TEST(CheckMoveTest, MeasuresAWrongRatio) {
  const MoveFault fault = only_fault(checked(lopsided_flip(1, 0.25, 1)), Kind::wrong_ratio);
  EXPECT_EQ(fault.to.edge_count(), fault.from.edge_count() + 1);
  EXPECT_EQ(fault.stated_log_hastings, 0);
  EXPECT_NEAR(fault.observed_log_hastings, std::log(0.25), 0.6);
  EXPECT_THAT(fault.message, HasSubstr(format_generators(fault.to.generators(), letters(4))));
}

TEST(CheckMoveTest, FindsASlightErrorThatNoPairShows) {
  only_fault(checked(lopsided_flip(1, 0.4, 0.44)), Kind::wrong_ratio);
  only_fault(checked(flip_with_auxiliary(1.2)), Kind::wrong_ratio);
}

TEST(CheckMoveTest, FindsAnErrorAtOneModel) {
  const Move move{.propose = [](const Model& model, Random& random) {
    std::optional<Proposal> proposal = lopsided_flip(1, 1, 1).propose(model, random);
    proposal->log_hastings = model.edge_count() == 6 ? std::numbers::ln2 : 0;
    return proposal;
  }};
  const MoveFault fault = only_fault(checked(move), Kind::wrong_ratio);
  EXPECT_EQ(std::max(fault.from.edge_count(), fault.to.edge_count()), 6);
  EXPECT_THAT(fault.message, HasSubstr("for the way back"));
}

TEST(CheckMoveTest, FindsAMoveThatCannotBeUndone) {
  const MoveFault adding = only_fault(checked(lopsided_flip(1, 0, 1)), Kind::irreversible);
  EXPECT_GT(adding.to.edge_count(), adding.from.edge_count());
  const MoveFault removing = only_fault(checked(lopsided_flip(0, 1, 1)), Kind::irreversible);
  EXPECT_LT(removing.to.edge_count(), removing.from.edge_count());

  const Move with_a_reset{.propose = [](const Model& model, Random& random) {
    return model.edge_count() == 6 && random.uniform() < 0.1
               ? Proposal{Model(4)}
               : lopsided_flip(model.edge_count() == 5 ? 0.9 : 1, 1, 1).propose(model, random);
  }};
  EXPECT_EQ(only_fault(checked(with_a_reset), Kind::irreversible).to, Model(4));
}

TEST(CheckMoveTest, CountsTheClassesOfAMoveThatNeedsOthers) {
  const Move one_edge{.propose = [](const Model& model, Random&) {
    Graph graph = model.graph();
    graph.flip_edge(0, 1);
    return Proposal{Model(graph)};
  }};
  const MoveCheck check = checked(one_edge, Space::graphical, 100);
  EXPECT_TRUE(check.passed());
  EXPECT_EQ(check.classes, 32);
}

TEST(CheckMoveTest, PassesNothingThatItCouldNotTest) {
  const Move idle{.propose = [](const Model& model, Random&) { return Proposal{model}; }};
  only_fault(checked(idle, Space::graphical, 10), Kind::never_moves);
  only_fault(checked(right_flip(), Space::graphical, 20), Kind::inconclusive);
  std::stop_source source;  // NOLINT(misc-const-correctness): request_stop() need not be const
  source.request_stop();
  only_fault(
      check_move(arbitrary_problem(Space::graphical), right_flip(), {.stop = source.get_token()}),
      Kind::inconclusive);
}

TEST(CheckMoveTest, FindsAMoveWithItsOwnRandomNumbers) {
  std::atomic<std::uint64_t> calls = 0;
  const Move move{.propose = [&](const Model& model, Random&) {
    Graph graph = model.graph();
    graph.flip_edge(0, 1 + static_cast<int>(mix_bits(++calls) % 3));
    return Proposal{Model(graph)};
  }};
  only_fault(checked(move, Space::graphical, 200), Kind::not_reproducible);
}

TEST(CheckMoveTest, DoesNotDependOnThreads) {
  const auto summary = [](int threads) {
    return check_move(arbitrary_problem(Space::graphical), lopsided_flip(1, 0.25, 1),
                      {.draws = 300, .threads = threads})
        .summary();
  };
  EXPECT_EQ(summary(1), summary(8));
}

TEST(CheckMoveTest, RefusesWhatItCannotDo) {
  expect_error(
      [] { std::ignore = check_move(arbitrary_problem(Space::graphical, 9), right_flip()); },
      "fewer variables");
  expect_error([] { std::ignore = check_move({}, right_flip()); }, "no score");
  expect_error([] { checked({}); }, "has no function");
  expect_error([] { checked(right_flip(), Space::graphical, 0); }, "draws: 0");
}

}  // namespace
}  // namespace primejump::test
