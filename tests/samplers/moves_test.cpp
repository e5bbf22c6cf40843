#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include <primejump/samplers/climb.hpp>
#include <primejump/samplers/ensemble.hpp>
#include <primejump/samplers/explore.hpp>

namespace primejump {
namespace {

/// An arbitrary number from -1 to 1 for each key.
double noise(std::uint64_t key) {
  return std::ldexp(static_cast<double>(mix_bits(key) >> 11U), -52) - 1;
}

/// Its estimates are far off, differ between the two directions, and are sometimes missing.
class SloppyProbe final : public Probe {
 public:
  explicit SloppyProbe(const Score& score)
      : score_(&score), cache_(std::make_shared<CachedScore>(score)) {}
  SloppyProbe(const Score& score, std::shared_ptr<CachedScore> cache)
      : score_(&score), cache_(std::move(cache)) {}

  [[nodiscard]] std::unique_ptr<Probe> sibling() const override {
    return std::make_unique<SloppyProbe>(*score_, cache_);
  }
  std::optional<double> hold(const Model& model, const Probe* /*neighbour*/,
                             const Change& /*change*/) override {
    hash_ = model.hash();
    return is_holding() ? std::optional(cache_->log_evidence(model)) : std::nullopt;
  }
  [[nodiscard]] bool is_holding() const override { return hash_ % 7 != 0; }
  [[nodiscard]] std::optional<double> estimate(const Change& change) const override {
    std::uint64_t key = hash_;
    std::ranges::for_each(change.terms, [&](const VariableSet& term) { key += term.hash(); });
    return 3 * noise(key);
  }

 private:
  const Score* score_;
  std::shared_ptr<CachedScore> cache_;
  std::uint64_t hash_ = 0;
};

class ArbitraryScore final : public Score {
 public:
  explicit ArbitraryScore(int variable_count) : names_(variable_count) {}

  [[nodiscard]] const std::vector<std::string>& variable_names() const override { return names_; }
  [[nodiscard]] double log_evidence(const Component& component) const override {
    std::uint64_t key = component.variables.hash();
    std::ranges::for_each(component.generators, [&](const VariableSet& set) { key += set.hash(); });
    return noise(key);
  }
  [[nodiscard]] std::unique_ptr<Probe> make_probe(std::size_t /*bytes*/) const override {
    return std::make_unique<SloppyProbe>(*this);
  }

 private:
  std::vector<std::string> names_;
};

class ArbitraryNodewiseScore final : public NodewiseScore {
 public:
  explicit ArbitraryNodewiseScore(int variable_count) : names_(variable_count) {}

  [[nodiscard]] const std::vector<std::string>& variable_names() const override { return names_; }
  [[nodiscard]] double log_conditional(int variable, const VariableSet& neighbours) const override {
    return noise(neighbours.hash() + variable) / 2;
  }

 private:
  std::vector<std::string> names_;
};

/// A small space with every model's probability, from whole models and not from differences.
struct SmallTarget {
  SmallTarget(ModelSpace searched, ModelPrior weights, const Score& score)
      : space(std::move(searched)),
        prior(std::move(weights)),
        cache(score),
        models(enumerate_models(space, 10'000).value()) {
    double total = 0;
    for (const Model& model : models) {
      numbers.emplace(make_walker(target(), model)->key(), probabilities.size());
      total += probabilities.emplace_back(std::exp(score_model(target(), model).log_posterior()));
    }
    std::ranges::for_each(probabilities, [=](double& value) { value /= total; });
  }

  [[nodiscard]] Target target() const {
    return {.space = &space, .prior = &prior, .score = &cache};
  }

  ModelSpace space;
  ModelPrior prior;
  CachedScore cache;
  std::vector<Model> models;
  std::vector<double> probabilities;
  std::map<std::uint64_t, std::size_t> numbers;
};

using Matrix = std::vector<std::map<std::size_t, double>>;

Matrix matrix_of_edits(const SmallTarget& small) {
  Matrix matrix;
  for (const Model& model : small.models) {
    auto& row = matrix.emplace_back();
    const auto walker = make_walker(small.target(), model);
    const Rating rating = walker->rate();
    for (int edit = 0; edit < walker->edit_count(); ++edit) {
      if (const Rating next = walker->rate_after(edit, rating); next.log_evidence != log_zero) {
        const std::size_t number = small.numbers.at(walker->key_after(edit));
        EXPECT_EQ(walker->model_after(edit), small.models[number]);
        row[number] +=
            std::min(std::exp(log_acceptance(rating, next, 1)), 1.0) / (walker->edit_count() + 1);
      }
    }
  }
  return matrix;
}

std::size_t reachable_count(const Matrix& matrix) {
  std::set<std::size_t> reached{0};
  for (std::vector<std::size_t> pending{0}; !pending.empty();) {
    const std::size_t from = pending.back();
    pending.pop_back();
    for (const auto& [to, probability] : matrix[from]) {
      if (reached.insert(to).second) {
        pending.push_back(to);
      }
    }
  }
  return reached.size();
}

void expect_balanced_and_connected(const SmallTarget& small) {
  ASSERT_EQ(small.numbers.size(), small.models.size());
  const Matrix matrix = matrix_of_edits(small);
  for (std::size_t from = 0; from < matrix.size(); ++from) {
    for (const auto& [to, probability] : matrix[from]) {
      ASSERT_NEAR(
          small.probabilities[from] * probability / (small.probabilities[to] * matrix[to].at(from)),
          1, 1e-9);
    }
  }
  EXPECT_EQ(reachable_count(matrix), matrix.size());
}

TEST(Edits, AreInDetailedBalanceAndConnectEachSpace) {
  const std::vector<Constraints> constraints{
      {},
      {.max_order = 2},
      {.required = {{0, 1, 2}}, .forbidden = {{2, 3}}},
      {.required = {{0, 3}}, .forbidden = {{0, 1, 2}}, .max_order = 3},
      {.required = {{0, 1}, {1, 2}, {2, 3}, {0, 3}}}};
  const std::vector<ModelPrior> priors{
      ModelPrior::uniform(), ModelPrior::inclusion_probability(0.2),
      ModelPrior::beta_binomial(1, 3), [](const Model& model) { return noise(model.hash()); }};
  for (const Space kind : {Space::decomposable, Space::graphical, Space::hierarchical}) {
    const int width = kind == Space::decomposable ? 5 : 4;
    for (const Constraints& constraint : constraints) {
      const ModelSpace space(kind, width, constraint);
      if (check_connectivity(space).verdict != Connectivity::Verdict::connected) {
        // A required four-cycle with no room for a chord is the only such case here.
        EXPECT_TRUE(enumerate_models(space, 10'000).value().empty());
        continue;
      }
      for (const ModelPrior& prior : priors) {
        expect_balanced_and_connected({space, prior, ArbitraryScore(width)});
      }
      if (kind != Space::hierarchical) {
        expect_balanced_and_connected({space, priors[1], ArbitraryNodewiseScore(width)});
      }
    }
  }
}

TEST(Connectivity, AgreesWithTheTransitionMatrixUnderRandomConstraints) {
  Random random(1, Purpose::chain, 0);
  const ArbitraryScore score(5);
  std::map<Connectivity::Verdict, int> verdicts;
  for (int trial = 0; trial < 150; ++trial) {
    Constraints constraints{
        .required = {{0, 1}, {1, 2}, {2, 3}, {trial % 2 == 0 ? 0 : 4, 3}, {0, 4}}};
    for (int count = random.below(4); count > 0; --count) {
      VariableSet term;
      for (const int size = 2 + random.below(3); term.size() < size;) {
        term.insert(random.below(5));
      }
      constraints.forbidden.push_back(term);
    }
    const SmallTarget small({Space::decomposable, 5, constraints}, {}, score);
    auto expected = Connectivity::Verdict::empty;
    if (!small.models.empty()) {
      expected = reachable_count(matrix_of_edits(small)) == small.models.size()
                     ? Connectivity::Verdict::connected
                     : Connectivity::Verdict::disconnected;
    }
    EXPECT_EQ(check_connectivity(small.space).verdict, expected);
    ++verdicts[expected];
  }
  EXPECT_EQ(verdicts.size(), 3);
}

TEST(Enumeration, HasTheKnownCounts) {
  const auto count = [](Space kind, int width) {
    return enumerate_models({kind, width}, 40'000).value().size();
  };
  EXPECT_EQ(count(Space::decomposable, 5), 822);
  EXPECT_EQ(count(Space::graphical, 5), 1024);
  EXPECT_EQ(count(Space::hierarchical, 4), 114);
  EXPECT_EQ(count(Space::hierarchical, 5), 6894);
  EXPECT_FALSE(enumerate_models({Space::hierarchical, 5}, 6893));
}

/// Estimates the kernel's own transition matrix, row by row, and checks that the flow into each
/// model matches the flow out of it.
void expect_invariant(const SmallTarget& small, const Moves& moves) {
  constexpr int tries = 6000;
  Kernel kernel(small.target(), 1U << 22U);
  kernel.set_moves(moves);
  Random random(2, Purpose::chain, 0);
  RungCounts counts;
  std::vector<double> gains(small.models.size());
  std::vector<double> variances(gains.size());
  Replica replica{.walker = make_walker(small.target()), .rating = {}};
  for (std::size_t from = 0; from < gains.size(); ++from) {
    const auto start = make_walker(small.target(), small.models[from]);
    const Rating rating = start->rate();
    const double flow = small.probabilities[from] / tries;
    for (int attempt = 0; attempt < tries; ++attempt) {
      if (attempt == 0 || replica.walker->key() != start->key()) {
        replica.walker->assign(*start);
        replica.rating = rating;
      }
      kernel.advance(replica, 1, 1, random, counts, {});
      if (const std::size_t to = small.numbers.at(replica.walker->key()); to != from) {
        gains[to] += flow;
        gains[from] -= flow;
        variances[to] += flow * flow;
        variances[from] += flow * flow;
      }
    }
  }
  EXPECT_GT(counts.accepted, counts.proposals / 40);
  double chi_square = 0;
  for (std::size_t model = 0; model < gains.size(); ++model) {
    chi_square += variances[model] > 0 ? gains[model] * gains[model] / variances[model] : 0;
  }
  const auto models = static_cast<double>(gains.size());
  EXPECT_LT(chi_square, models + (5 * std::sqrt(2 * models)));
}

const ModelPrior sparse = ModelPrior::inclusion_probability(0.4);
const Constraints some_fixed{.required = {{0, 1}}, .forbidden = {{1, 2, 3}}};

TEST(Kernel, NearbyFlipsAndRotationsLeaveTheTargetInvariant) {
  const Moves nearby{.special_share = 1, .edge_penalty = 1, .term_penalty = 1};
  for (const Constraints& constraints : {Constraints(), some_fixed}) {
    expect_invariant({{Space::decomposable, 4, constraints}, sparse, ArbitraryScore(4)}, nearby);
    expect_invariant({{Space::graphical, 4, constraints}, sparse, ArbitraryNodewiseScore(4)},
                     nearby);
  }
}

TEST(Kernel, ScreenedEditsLeaveTheTargetInvariant) {
  for (const Space kind : {Space::graphical, Space::hierarchical}) {
    expect_invariant({{kind, 4, some_fixed}, sparse, ArbitraryScore(4)},
                     {.screens = true, .log_prior_odds = -1});
  }
}

TEST(Kernel, TriangleMovesLeaveTheTargetInvariant) {
  const Moves triangles{
      .special_share = 1, .triangles = {{0, 1, 2}, {0, 2, 3}, {1, 2, 3}}, .screens = true};
  for (const Space kind : {Space::graphical, Space::hierarchical}) {
    expect_invariant({{kind, 4}, sparse, ArbitraryScore(4)}, triangles);
    expect_invariant(
        {{kind, 4, {.required = {{0, 1}}, .forbidden = {{0, 1, 3}}}}, sparse, ArbitraryScore(4)},
        triangles);
  }
}

TEST(Kernel, GuidedMergesAndSplitsLeaveTheTargetInvariant) {
  auto guide = std::make_shared<Guide>(Guide{.sets = {{0, 1, 2, 3}, {0, 1, 2}, {0, 2, 3}}});
  for (const VariableSet& term : terms_of(guide->sets)) {
    guide->support[term] = 0.55 + (0.35 * noise(term.hash()));
  }
  for (const Space kind : {Space::decomposable, Space::graphical, Space::hierarchical}) {
    expect_invariant({{kind, 4}, sparse, ArbitraryScore(4)}, {.guided_share = 1, .guide = guide});
    expect_invariant({{kind, 4, some_fixed}, sparse, ArbitraryScore(4)},
                     {.guided_share = 0.9, .guide = guide, .screens = kind != Space::decomposable});
  }
}

TEST(Climb, EndsWhereNoEditOrMergeImproves) {
  for (const Space kind : {Space::decomposable, Space::graphical, Space::hierarchical}) {
    // Without a probe every move is rated exactly.
    const ArbitraryNodewiseScore score(4);
    const SmallTarget small({kind, 4, some_fixed}, sparse, score);
    for (const Model& start : small.models) {
      const Ascent ascent = climb(small.target(), start, {.hints = {{0, 2, 3}}, .budget = 1e9});
      ASSERT_TRUE(ascent.is_summit && small.space.contains(ascent.top.model));
      std::vector rivals{start, toggled(ascent.top.model, {0, 2, 3}, true, kind)};
      const auto walker = make_walker(small.target(), ascent.top.model);
      for (int edit = 0; edit < walker->edit_count(); ++edit) {
        rivals.push_back(walker->allows(edit) ? walker->model_after(edit) : start);
      }
      for (const Model& rival : rivals) {
        EXPECT_TRUE(!small.space.contains(rival) ||
                    score_model(small.target(), rival).log_posterior() <=
                        ascent.top.log_posterior() + score_rounding);
      }
    }
  }
}

TEST(Kernel, FocusedEditsLeaveTheTargetInvariant) {
  EditTally tally(64);
  for (std::uint64_t slot = 0; slot < 64; ++slot) {
    for (std::uint64_t proposal = 0; proposal < slot % 16; ++proposal) {
      tally.note(slot, false);
    }
  }
  for (const Space kind : {Space::decomposable, Space::hierarchical}) {
    expect_invariant({{kind, 4}, sparse, ArbitraryScore(4)},
                     {.focus = std::make_shared<Focus>(tally)});
  }
}

TEST(Ensemble, TemperedChainsDrawFromTheTarget) {
  const ArbitraryScore score(4);
  const SmallTarget small({Space::hierarchical, 4}, sparse, score);
  Ensemble ensemble(small.target(), Model(4), {.trace_capacity = 20'000});
  for (int round = 0; round < 3; ++round) {
    ensemble.run(2000);
    ensemble.start_round();
  }
  ensemble.run(10'000 * ensemble.scan_steps());
  const Round round = ensemble.round();
  ASSERT_GT(round.ladder.size(), 1);
  std::map<Model, double> shares;
  for (const Trace& trace : round.traces) {
    for (const int draw : trace.draws()) {
      shares[trace.models()[draw].model] += 0.25 / static_cast<double>(trace.draws().size());
    }
  }
  for (std::size_t model = 0; model < small.models.size(); ++model) {
    const double probability = small.probabilities[model];
    EXPECT_NEAR(shares[small.models[model]], probability, 5 * std::sqrt(probability / 20'000));
  }
}

TEST(Trace, StaysBoundedAndEvenlySpaced) {
  const ModelSpace space(Space::graphical, 6);
  const ModelPrior prior;
  const auto walker = make_walker({.space = &space, .prior = &prior}, Model(6));
  Trace trace(100);
  // A Gray code gives each offer a model of its own.
  for (unsigned offer = 0; offer < 10'000; ++offer) {
    trace.offer(*walker, {.log_evidence = static_cast<double>(offer)});
    walker->apply(std::countr_one(offer));
  }
  ASSERT_EQ(trace.stride(), 128);
  ASSERT_EQ(trace.draws().size(), 79);
  EXPECT_EQ(trace.models().size(), 79);
  for (std::size_t draw = 0; draw < 79; ++draw) {
    EXPECT_EQ(trace.models()[trace.draws()[draw]].log_evidence, 128 * draw);
  }
}

TEST(Random, LogGammaVariatesHaveTheRightMeanAtAnyShape) {
  Random random(3, Purpose::integral, 0);
  constexpr int draws = 20'000;
  // Each shape with its digamma and trigamma.
  for (const auto& [shape, mean, variance] :
       {std::tuple(1e-3, -1000.5755719, 1000001.6425), std::tuple(0.5, -1.96351003, 4.9348022),
        std::tuple(10.0, 2.25175259, 0.10516634)}) {
    double sum = 0;
    for (int draw = 0; draw < draws; ++draw) {
      sum += random.log_gamma_variate(shape);
    }
    EXPECT_NEAR(sum / draws, mean, 4 * std::sqrt(variance / draws));
  }
}

}  // namespace
}  // namespace primejump
