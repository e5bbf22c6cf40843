#include <primejump/search/search.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <map>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>

#include "engine/evidence/tables.hpp"
#include "engine/search/brute_force.hpp"

namespace primejump::test {
namespace {

constexpr std::array spaces{Space::decomposable, Space::graphical, Space::hierarchical};

Problem example_problem(const std::string& table, Space space) {
  return {.space = space,
          .score = conjugate_score(example_table(table)),
          .prior = ModelPrior::uniform()};
}

Problem random_problem(std::vector<int> levels, int cases, double alpha, Space space,
                       std::uint64_t seed = 0) {
  Random random(seed, Purpose::resampling, 0);
  return {.space = space,
          .score = conjugate_score(random_cells(std::move(levels), cases, random).table(),
                                   {.alpha = alpha})};
}

std::vector<Inclusion> all_terms(const Result& result) {
  std::vector<Inclusion> terms = result.edges;
  terms.insert(terms.end(), result.terms.begin(), result.terms.end());
  return terms;
}

struct Reference {
  std::string table;
  std::string space;
  Sampler sampler;
};

void PrintTo(const Reference& reference, std::ostream* out) {
  *out << reference.table << '_' << reference.space
       << (reference.sampler == Sampler::collapsed ? "_collapsed" : "_auto");
}

class ReferencePosterior : public testing::TestWithParam<Reference> {};

TEST_P(ReferencePosterior, IsMatchedByDefault) {
  const auto& [table, space, sampler] = GetParam();
  const std::map<std::string, Space> by_name{{"decomposable", Space::decomposable},
                                             {"graphical", Space::graphical},
                                             {"hierarchical", Space::hierarchical}};
  const Result result = sample(example_problem(table, by_name.at(space)), {.sampler = sampler});
  EXPECT_TRUE(result.converged) << result.verdict;

  std::ifstream file(PRIMEJUMP_SOURCE_DIR "/tests/engine/search/data/" + table + "-" + space +
                     ".txt");
  std::size_t lines = 0;
  std::string kind;
  std::string text;
  for (double expected = 0; std::getline(file >> kind >> expected >> std::ws, text); ++lines) {
    const auto& names = result.variable_names;
    const auto listed = std::ranges::find(
        result.models, model_of(static_cast<int>(names.size()), text), &RankedModel::model);
    double found = listed == result.models.end() ? 0 : listed->probability;
    if (kind == "edge") {
      found = result.edge(names[text[0] - 'a'], names[text[1] - 'a']).probability;
    }
    EXPECT_NEAR(found, expected, 0.015) << kind << ' ' << text;
  }
  EXPECT_GT(lines, result.edges.size());
}

// Rochdale is too large to enumerate, so there the two samplers are one.
INSTANTIATE_TEST_SUITE_P(
    Search, ReferencePosterior,
    testing::Values(Reference{"czech", "decomposable", Sampler::automatic},
                    Reference{"czech", "decomposable", Sampler::collapsed},
                    Reference{"czech", "graphical", Sampler::automatic},
                    Reference{"czech", "graphical", Sampler::collapsed},
                    Reference{"czech", "hierarchical", Sampler::automatic},
                    Reference{"haireyecolor", "hierarchical", Sampler::automatic},
                    Reference{"haireyecolor", "hierarchical", Sampler::collapsed},
                    Reference{"rochdale", "decomposable", Sampler::automatic},
                    Reference{"rochdale", "graphical", Sampler::automatic}),
    testing::PrintToStringParamName());

/// Each space under each kind of prior and of constraint.
std::vector<Problem> varied_problems() {
  const std::vector<ModelPrior> priors{
      ModelPrior::uniform(), ModelPrior::inclusion_probability(0.7),
      ModelPrior::beta_binomial(3, 2), [](const Model& model) {
        return (model.contains({0, 2}) ? 2.0 : 0.0) - (0.5 * model.order());
      }};
  const std::vector<Problem> constraints{
      {},
      {.require = {{"a", "c"}}, .forbid = {{"b", "d"}}},
      {.require = {{"a", "b", "c"}}, .forbid = {{"a", "c", "d"}}},
      {.max_order = 2}};
  std::vector<Problem> problems;
  for (const Space space : spaces) {
    for (const ModelPrior& prior : priors) {
      for (Problem problem : constraints) {
        const std::size_t index = problems.size();
        problem.space = space;
        problem.prior = prior;
        problem.score = random_problem({2, 3, 2, 3}, 20 << (index % 5),
                                       std::array{0.5, 4.0, 30.0}.at(index % 3), space, index)
                            .score;
        problems.push_back(problem);
      }
    }
  }
  return problems;
}

TEST(Enumeration, MatchesBruteForce) {
  int index = 0;
  for (const Problem& problem : varied_problems()) {
    SCOPED_TRACE(index++);
    const BruteForce truth(problem, {.verify = false});
    const Result result = sample(problem, {.sampler = Sampler::enumerate, .verify = false});
    double listed = 0;
    for (const RankedModel& ranked : result.models) {
      EXPECT_NEAR(ranked.probability, truth.probability(ranked.model), 1e-9);
      listed += ranked.probability;
    }
    EXPECT_NEAR(listed + result.unlisted_probability, 1, 1e-9);
    EXPECT_EQ(result.median_model, truth.median_model());
    for (const Inclusion& term : all_terms(result)) {
      EXPECT_NEAR(term.probability, truth.inclusion(term.variables), 1e-9);
      EXPECT_NEAR(term.prior.value(), truth.prior_inclusion(term.variables), 1e-9);
      const double expected = truth.log_bayes_factor(term.variables);
      ASSERT_EQ(term.log_bayes_factor.has_value(), std::isfinite(expected));
      if (term.log_bayes_factor) {
        EXPECT_NEAR(*term.log_bayes_factor, expected, 1e-6);
      }
    }
  }
}

TEST(Collapsed, MatchesBruteForce) {
  int index = 0;
  for (const Problem& problem : varied_problems()) {
    SCOPED_TRACE(index++);
    const BruteForce truth(problem, {.verify = false});
    const Result result =
        sample(problem, {.sampler = Sampler::collapsed, .steps = 80'000, .verify = false});
    for (const RankedModel& ranked : result.models) {
      EXPECT_NEAR(ranked.probability, truth.probability(ranked.model), 0.015);
    }
    // The estimates lean on scores, so the draws are checked apart from them.
    for (const Inclusion& term : all_terms(result)) {
      EXPECT_NEAR(term.probability, truth.inclusion(term.variables), 0.015);
      double share = 0;
      for (const std::vector<Draw>& chain : result.draws) {
        for (const Draw& draw : chain) {
          share += draw.model.contains(term.variables)
                       ? 1.0 / static_cast<double>(chain.size() * result.draws.size())
                       : 0;
        }
      }
      EXPECT_NEAR(share, truth.inclusion(term.variables), 0.05);
    }
  }
}

TEST(Search, ReweightsToTheVerifiedPosterior) {
  Problem problem = random_problem({2, 2, 2, 2}, 25, 1, Space::hierarchical);
  // The fast grade errs most on the dense models that this prior favours.
  problem.prior = [](const Model& model) { return 3.0 * model.edge_count(); };
  const BruteForce truth(problem, {.standard_error = 0.02});
  const BruteForce fast(problem, {.verify = false});
  for (const Sampler sampler : {Sampler::enumerate, Sampler::collapsed}) {
    const Result result = sample(problem, {.sampler = sampler});
    EXPECT_TRUE(result.converged);
    EXPECT_LT(result.unverified_probability, 0.02);
    double fast_error = 0;
    for (const Inclusion& term : all_terms(result)) {
      const double expected = truth.inclusion(term.variables);
      EXPECT_NEAR(term.probability, expected, 0.01);
      fast_error = std::max(fast_error, std::abs(fast.inclusion(term.variables) - expected));
    }
    EXPECT_GT(fast_error, 0.03);
  }
}

// Here the fast grade is 5 nats too low for one model, and nothing in its symptoms says so.
TEST(Search, VerifiesAnImprobableModelWhosePredictionIsVague) {
  Cells cells({2, 2, 2, 3});
  cells.values = {3, 0, 0, 0, 1, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 5, 0, 0, 1, 0, 0, 5, 0, 4};
  std::ranges::for_each(cells.values, [](double& count) { count *= 1000; });
  const Problem problem{.space = Space::hierarchical,
                        .score = conjugate_score(cells.table(), {.alpha = 0.01}),
                        .prior = ModelPrior::uniform(),
                        .require = {{"a", "c", "d"}, {"b", "c"}, {"b", "d"}},
                        .forbid = {{"a", "b", "c"}, {"a", "b", "d"}}};
  const Model model = model_of(4, "ab acd bc bd");
  const double expected = BruteForce(problem, {.standard_error = 0.08}).probability(model);
  const Result result = sample(problem, {.tolerance = 0.01});
  const auto listed = std::ranges::find(result.models, model, &RankedModel::model);
  ASSERT_NE(listed, result.models.end());
  EXPECT_GT(expected, 0.05);
  EXPECT_NEAR(listed->probability, expected, 0.02);
}

TEST(PriorInclusion, IsThatOfTheSpaceSearched) {
  const Result chordal = sample(example_problem("czech", Space::decomposable),
                                {.sampler = Sampler::collapsed, .steps = 2000});
  EXPECT_NEAR(chordal.edges.front().prior.value(), 0.4695, 5e-5);

  const Result triple =
      sample(example_problem("haireyecolor", Space::hierarchical), {.verify = false});
  EXPECT_NEAR(triple.edges.front().prior.value(), 5.0 / 9, 1e-12);
  EXPECT_NEAR(triple.terms.at(0).prior.value(), 1.0 / 9, 1e-12);
}

TEST(BayesFactors, StayFiniteForAnEdgeThatNeverLeaves) {
  const Problem problem = random_problem({2, 3, 2, 2}, 20'000, 1, Space::graphical);
  const BruteForce truth(problem, {.verify = false});
  const Result result =
      sample(problem, {.sampler = Sampler::collapsed, .steps = 10'000, .verify = false});
  EXPECT_EQ(result.edge("a", "b").mixing, Mixing::constant);
  EXPECT_GT(result.edge("a", "b").log_bayes_factor.value(), 1000);
  for (const Inclusion& edge : result.edges) {
    // Summing over the likeliest models alone may miss a little.
    EXPECT_NEAR(edge.log_bayes_factor.value(), truth.log_bayes_factor(edge.variables), 0.5);
  }
}

/// Reported errors against actual ones, for the inclusion probabilities that are in doubt.
class Coverage {
 public:
  void add(const Result& result, const std::function<double(const VariableSet&)>& truth) {
    for (const Inclusion& edge : result.edges) {
      if (const double expected = truth(edge.variables); std::abs(expected - 0.5) < 0.45) {
        const double square = std::pow((edge.probability - expected) / edge.probability_se, 2);
        count_ += 1;
        covered_ += square < 4 ? 1 : 0;
        squares_ += square;
      }
    }
  }

  void expect_honest() const {
    EXPECT_GE(count_, 100);
    EXPECT_GT(covered_ / count_, 0.88);
    EXPECT_NEAR(squares_ / count_, 1, 0.55);
  }

 private:
  double count_ = 0;
  double covered_ = 0;
  double squares_ = 0;
};

TEST(StandardErrors, OfChainsCoverTheTruth) {
  const Problem problem = random_problem({2, 3, 2, 2, 2, 2}, 30, 8, Space::decomposable);
  const Result exact = sample(problem, {.sampler = Sampler::enumerate});
  Coverage coverage;
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    coverage.add(
        sample(problem, {.sampler = Sampler::collapsed, .seed = seed, .steps = 8000, .threads = 1}),
        [&](const VariableSet& edge) {
          return std::ranges::find(exact.edges, edge, &Inclusion::variables)->probability;
        });
  }
  coverage.expect_honest();
}

TEST(StandardErrors, OfIntegralsCoverTheTruth) {
  Problem problem = random_problem({2, 2, 3}, 20, 4, Space::hierarchical);
  problem.prior = [](const Model& model) { return 0.5 * model.edge_count(); };
  const BruteForce truth(problem, {.standard_error = 0.002});
  Coverage coverage;
  for (std::uint64_t seed = 2; seed < 82; ++seed) {
    coverage.add(sample(problem, {.seed = seed, .threads = 1}),
                 [&](const VariableSet& edge) { return truth.inclusion(edge); });
  }
  coverage.expect_honest();
}

/// The numbers of a result, but for its timing.
std::vector<double> fingerprint(const Result& result) {
  std::vector<double> numbers{static_cast<double>(result.diagnostics.steps),
                              result.diagnostics.max_rhat.value_or(0)};
  for (const RankedModel& ranked : result.models) {
    numbers.insert(numbers.end(),
                   {ranked.probability, ranked.probability_se, ranked.evidence.log_evidence});
  }
  for (const Inclusion& term : all_terms(result)) {
    numbers.insert(numbers.end(),
                   {term.probability, term.probability_se, term.log_bayes_factor.value_or(0)});
  }
  for (const std::vector<Draw>& chain : result.draws) {
    for (const Draw& draw : chain) {
      numbers.insert(numbers.end(), {draw.log_posterior, draw.log_weight});
    }
  }
  return numbers;
}

TEST(Search, DependsOnTheSeedAndNotOnThreads) {
  const Problem problem = random_problem({2, 3, 2, 2}, 150, 4, Space::hierarchical);
  for (const Sampler sampler : {Sampler::enumerate, Sampler::collapsed}) {
    const auto run = [&](int threads, std::uint64_t seed) {
      return fingerprint(sample(problem, {.sampler = sampler, .seed = seed, .threads = threads}));
    };
    const std::vector<double> alone = run(1, 5);
    EXPECT_EQ(run(2, 5), alone);
    EXPECT_EQ(run(8, 5), alone);
    EXPECT_NE(run(1, 6), alone);
  }
}

TEST(Search, ReturnsWhatItHasOnAStopRequest) {
  for (const int delay : {0, 5000}) {
    std::stop_source source;
    std::atomic<int> calls = 0;
    Problem problem = example_problem("czech", Space::graphical);
    problem.prior = [&](const Model&) {
      if (++calls > delay) {
        source.request_stop();
      }
      return 0.0;
    };
    const Result result =
        sample(problem, {.sampler = Sampler::collapsed, .steps = 1'000'000'000'000},
               {.stop = source.get_token()});
    EXPECT_EQ(result.stop_reason, StopReason::interrupted);
    EXPECT_FALSE(result.converged);
    EXPECT_FALSE(result.models.empty());
    for (const Inclusion& edge : result.edges) {
      EXPECT_NEAR(edge.probability, 0.5, 0.5);
      EXPECT_TRUE(std::isfinite(edge.probability_se));
    }
  }
}

TEST(Verdict, OwnsUpToShortChainsAndUnverifiedEvidence) {
  const Result result =
      sample(example_problem("czech", Space::graphical), {.steps = 200, .verify = false});
  EXPECT_FALSE(result.converged);
  EXPECT_GT(result.unverified_probability, 0.5);
  EXPECT_NE(result.verdict.find("Not converged"), std::string::npos);
  EXPECT_NE(result.verdict.find("approximate"), std::string::npos);
}

TEST(Constraints, ThatLeaveNoModelAreRefused) {
  Problem problem = random_problem({2, 2, 2, 2}, 50, 1, Space::graphical);
  problem.require = {{"a", "b"}, {"b", "c"}, {"a", "c"}};
  problem.max_order = 2;
  EXPECT_THROW(check(problem), SettingError);
  problem.space = Space::hierarchical;
  EXPECT_NO_THROW(check(problem));
  problem.forbid = {{"c", "a"}};
  EXPECT_THROW(check(problem), SettingError);

  problem = random_problem({2, 2, 2, 2}, 50, 1, Space::decomposable);
  problem.require = {{"a", "b"}, {"b", "c"}, {"c", "d"}, {"a", "d"}};
  problem.forbid = {{"a", "c"}, {"b", "d"}};
  EXPECT_THROW(check(problem), SettingError);
}

// The only way from one chord of the cycle to the other is through the complete graph.
TEST(Constraints, ThatDisconnectTheSpaceAreLeftToEnumeration) {
  Problem problem = random_problem({2, 2, 2, 2}, 50, 1, Space::decomposable);
  problem.require = {{"a", "b"}, {"b", "c"}, {"c", "d"}, {"a", "d"}};
  EXPECT_NO_THROW(check(problem, {.sampler = Sampler::collapsed}));
  problem.max_order = 3;
  EXPECT_THROW(check(problem, {.sampler = Sampler::collapsed}), SettingError);
  const Result result = sample(problem);
  EXPECT_EQ(result.models.size(), 2U);
  EXPECT_NEAR(result.edge("a", "c").probability, BruteForce(problem, {}).inclusion({0, 2}), 1e-9);
}

}  // namespace
}  // namespace primejump::test
