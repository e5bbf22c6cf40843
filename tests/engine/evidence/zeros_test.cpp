#include <algorithm>
#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/evidence/evidence.hpp>
#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/samplers/cached_score.hpp>
#include <primejump/samplers/log_math.hpp>

#include "engine/evidence/oracles.hpp"
#include "engine/evidence/searches.hpp"
#include "evidence/conjugate.hpp"
#include "evidence/link.hpp"
#include "loglinear/bayesian_ipf.hpp"

namespace primejump::test {
namespace {

using Patterns = std::vector<CellPattern>;

Cells masked(Cells cells, const Patterns& impossible) {
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    for (const CellPattern& pattern : impossible) {
      if (std::ranges::all_of(pattern, [&](const auto& setting) {
            return cells.level(cell, setting.first) == setting.second;
          })) {
        cells.values[cell] = 0;
      }
    }
  }
  return cells;
}

double sum_of(const Cells& cells) { return std::reduce(cells.values.begin(), cells.values.end()); }

/// Data, and a prior table with 1 in each possible cell.
struct Example {
  Patterns impossible;
  Cells prior;
  Cells data;

  Example(const std::vector<int>& levels, Patterns patterns, int cases = 60)
      : impossible(std::move(patterns)), prior(levels), data(levels) {
    std::ranges::fill(prior.values, 1);
    prior = masked(prior, impossible);
    Random random(7, Purpose::resampling, 0);
    data = masked(random_cells(levels, cases, random), impossible);
  }

  [[nodiscard]] Table table() const { return data.table({.impossible = impossible}); }
  [[nodiscard]] std::shared_ptr<const Score> score() const {
    return conjugate_score(table(), {.alpha = sum_of(prior)});
  }
  [[nodiscard]] Sampled truth(const Model& model, int draws = 20'000) const {
    const Sampled above = sampled_constant(data.plus(prior), model, draws);
    const Sampled below = sampled_constant(prior, model, draws);
    return {above.value - below.value, std::hypot(above.error, below.error)};
  }
};

Example random_example(Random& random, int count) {
  for (;;) {
    std::vector<int> levels(count);
    std::ranges::generate(levels, [&] { return random.below(count) < 2 ? 3 : 2; });
    Patterns patterns(1 + random.below(count + 1));
    for (CellPattern& pattern : patterns) {
      for (int size = 2 + random.below(2); size > 0; --size) {
        const int variable = random.below(count);
        pattern[variable] = random.below(levels[variable]);
      }
    }
    Example example(levels, patterns, 200);
    const Margins margins = dense_margins(levels, example.prior.values);
    bool has_every_level = sum_of(example.data) > 0;
    for (int variable = 0; variable < count; ++variable) {
      has_every_level = has_every_level && std::ranges::min(margins.of({variable})) > 0;
    }
    if (has_every_level) {
      return example;
    }
  }
}

Model random_model(Random& random, int count) {
  std::vector<VariableSet> terms(random.below(count + 3));
  for (VariableSet& term : terms) {
    for (const int size = random.below(4) == 0 ? 3 : 2; term.size() < size;) {
      term.insert(random.below(count));
    }
  }
  return Model(count, terms);
}

Method tree_method(const Design& design, const Margins& margins) {
  return {.tree = cover_of(design, margins, 1e6), .evaluation_cost = 1, .information_cost = 1};
}

TEST(Zeros, LeaveAsManyParametersAsTheDesignMatrixHasRank) {
  Random random(1, Purpose::resampling, 0);
  int with_aliases = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const int count = 3 + (trial % 4);
    const Example example = random_example(random, count);
    const PriorCounts prior(example.table(), 1);
    const Model model = random_model(random, count);
    Design design;
    design.assign(model.generators(), example.data.levels);
    const Identification found(design, prior.support());
    ASSERT_EQ(found.count(), design_rank(example.prior, model)) << trial;
    ASSERT_EQ(prior.support()->cell_count(design.variables()), sum_of(example.prior)) << trial;

    // Reducing the parameters must not change the distribution.
    std::vector<double> parameters(design.parameter_count());
    std::ranges::generate(parameters, [&] { return random.normal(); });
    BayesianIpf gibbs(design, prior.margins());
    const auto log_total = [&] {
      return parameters[0] + gibbs.log_total(std::span(parameters).subspan(1));
    };
    const double before = log_total();
    found.reduce(parameters);
    ASSERT_NEAR(log_total(), before, 1e-9) << trial;
    with_aliases +=
        std::ranges::any_of(found.dropped(),
                            [](const auto& dropped) { return !dropped.aliases.empty(); })
            ? 1
            : 0;
  }
  EXPECT_GT(with_aliases, 50);
}

TEST(Zeros, SplittingAModelKeepsTheEvidenceOfTheWhole) {
  Random random(2, Purpose::resampling, 0);
  for (int trial = 0; trial < 300; ++trial) {
    const int count = 3 + (trial % 5);
    const ConjugateScore score(random_example(random, count).table(), {.alpha = 2});
    const Model model = random_model(random, count);
    const Model completed = score.ties().complete(model);
    Design design;
    design.assign(completed.generators(), score.margins(Side::prior).levels);
    const auto whole = [&](Side side) {
      const Margins& margins = score.margins(side);
      Fitter fitter(margins);
      return (trial % 2 == 0 ? fitter.fit(design)
                             : fitter.fit(design, tree_method(design, margins)))
          .log_constant;
    };
    const double split = CachedScore(score).log_evidence(model);
    ASSERT_NEAR(split, whole(Side::posterior) - whole(Side::prior), 1e-6) << trial;
    ASSERT_NEAR(score.make_probe(1U << 20U)->hold(model, nullptr, {}).value(), split, 2e-3)
        << trial;
  }
}

TEST(Zeros, CompletingAModelKeepsItsRank) {
  Random random(3, Purpose::resampling, 0);
  int changed = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Example example = random_example(random, 4);
    const Model model = random_model(random, 4);
    const Model completed = example.score()->ties().complete(model);
    changed += completed != model ? 1 : 0;
    ASSERT_EQ(design_rank(example.prior, completed), design_rank(example.prior, model)) << trial;
  }
  EXPECT_GT(changed, 20);
}

void expect_truth(const Example& example, std::string_view text, Grade grade) {
  const Model model = model_of(example.data.variable_count(), text);
  const Evidence found =
      compare(*example.score(), {&model, 1}, {.standard_error = 0.01}).models[0].evidence;
  const Sampled truth = example.truth(model);
  EXPECT_EQ(found.grade, grade) << text;
  EXPECT_LT(std::hypot(found.log_evidence_se, truth.error), 0.025) << text;
  EXPECT_NEAR(found.log_evidence, truth.value, 4 * std::hypot(found.log_evidence_se, truth.error))
      << text;
  EXPECT_NEAR(found.fast_log_evidence, truth.value, 0.3) << text;
}

TEST(Zeros, EvidenceMatchesImportanceSampling) {
  const Example diagonal({3, 3}, {{{0, 0}, {1, 0}}, {{0, 1}, {1, 1}}, {{0, 2}, {1, 2}}});
  expect_truth(diagonal, "a b", Grade::verified);
  expect_truth(diagonal, "ab", Grade::exact);

  // Two opposite corners take one parameter from the triangle, though no margin has a zero.
  const Example corners({2, 2, 2}, {{{0, 0}, {1, 0}, {2, 0}}, {{0, 1}, {1, 1}, {2, 1}}});
  expect_truth(corners, "ab bc ac", Grade::verified);
  expect_truth(corners, "ab c", Grade::verified);

  const Example baseline({3, 2, 2, 2}, {{{0, 0}, {2, 0}}});
  expect_truth(baseline, "ab bc cd ad", Grade::verified);
  expect_truth(baseline, "ab bc d", Grade::verified);
  expect_truth(baseline, "ac bc cd", Grade::exact);

  // b and c are asked only if a is 1, and are otherwise at level 2.
  const Example skip({2, 3, 3, 2}, {{{0, 0}, {1, 0}},
                                    {{0, 0}, {1, 1}},
                                    {{0, 1}, {1, 2}},
                                    {{0, 0}, {2, 0}},
                                    {{0, 0}, {2, 1}},
                                    {{0, 1}, {2, 2}}});
  expect_truth(skip, "a bd cd", Grade::exact);
  expect_truth(skip, "bc bd cd", Grade::verified);
}

TEST(Zeros, RenormaliseAnExpertsTable) {
  const Example example({3, 2, 2}, {{{0, 2}, {1, 0}}});
  Cells prior = example.prior;
  for (std::size_t cell = 0; cell < prior.values.size(); ++cell) {
    prior.values[cell] *= 1 + prior.level(cell, 1) + (2 * prior.level(cell, 2));
  }
  const auto score = conjugate_score(
      example.table(), {.alpha = sum_of(prior), .prior_table = {{{{1, 2}, {1, 2, 3, 4}}}}});
  const Model model = model_of(3, "ac b");
  const Evidence found = compare(*score, {&model, 1}).models[0].evidence;
  EXPECT_NEAR(found.log_evidence,
              sampled_constant(example.data.plus(prior), model, 20'000).value -
                  sampled_constant(prior, model, 20'000).value,
              0.04);
}

// The cells of this table are all alike, so one case is equally likely in each under any model.
TEST(Zeros, GiveOneCaseAnEvenChanceUnderAWeakPrior) {
  Example diagonal({3, 3, 2}, {{{0, 0}, {1, 0}}, {{0, 1}, {1, 1}}, {{0, 2}, {1, 2}}}, 0);
  diagonal.data.values[1] = 1;
  for (const char* text : {"a b c", "ac bc", "ab bc ac"}) {
    const Model model = model_of(3, text);
    const Evidence found =
        compare(*conjugate_score(diagonal.table()), {&model, 1}, {.standard_error = 0.03})
            .models[0]
            .evidence;
    EXPECT_EQ(found.grade, Grade::verified) << text;
    EXPECT_NEAR(found.log_evidence, -std::log(12), 4 * found.log_evidence_se) << text;
  }
}

TEST(Zeros, LinksMatchBridges) {
  const Example example({3, 2, 2, 2}, {{{0, 0}, {1, 1}}});
  const PriorCounts prior(example.table(), 2);
  const Model larger = model_of(4, "ac bd cd");
  const Model smaller = model_of(4, "ac bd");
  const Integrand target{.margins = &prior.margins(), .generators = larger.generators()};
  const Integrand base{.margins = &prior.margins(), .generators = smaller.generators()};
  Random random(1, Purpose::integral, 0);
  const Residual link = estimate_link(target, base, 3000, random).value();
  const Residual first = estimate_residual(target, 10'000, random).value();
  const Residual second = estimate_residual(base, 10'000, random).value();
  const double error = std::sqrt(link.variance + first.variance + second.variance);
  EXPECT_LT(error, 0.02);
  EXPECT_NEAR(link.value, first.value - second.value, 4 * error);
}

TEST(Zeros, BayesianIpfKeepsTheMeanMarginsOnATree) {
  const Example example(std::vector(11, 2), {{{0, 0}, {5, 0}}, {{5, 1}, {6, 1}}, {{2, 1}, {9, 0}}});
  const Table table = example.table();
  const Margins margins = PriorCounts(table, 1).plus(table);
  Design design;
  design.assign(model_of(11, "ab bc cd de ef fg gh hi ij jk").generators(), margins.levels);
  BayesianIpf gibbs(design, margins);
  ASSERT_EQ(gibbs.identification().dropped().size(), 1);
  MomentsStore store;
  Moments& moments = store.prepare(design, {}, *margins.support, gibbs.identification());
  std::vector<double> parameters(design.parameter_count());
  std::vector<double> means(parameters.size());
  std::vector<double> sums(parameters.size());
  Random random(1, Purpose::integral, 0);
  constexpr int sweeps = 3000;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    gibbs.sweep(std::span(parameters).subspan(1), random);
    ASSERT_EQ(parameters[gibbs.identification().dropped()[0].parameter], 0);
    moments.evaluate(parameters, means);
    std::ranges::transform(sums, means, sums.begin(), std::plus());
  }
  Fitter fitter(margins);
  const Fit fit = fitter.fit(design);
  for (std::size_t index = 0; index < sums.size(); ++index) {
    EXPECT_NEAR(sums[index] / sweeps, fit.statistics[index] / fit.statistics[0], 0.012) << index;
  }
}

// R's loglin, started from 0 for the children of the crew, gives 1127.744 on 21 degrees of freedom.
TEST(Zeros, GiveTheDevianceOfQuasiIndependenceOnTheTitanic) {
  const Table table = example_table("titanic");
  CellPattern crew_children;
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    for (int level = 0; const std::string& name : table.variables()[variable].levels) {
      if (name == "Crew" || name == "Child") {
        crew_children[variable] = level;
      }
      ++level;
    }
  }
  Margins margins = PriorCounts(table, 1).margins();
  margins.of = [&](const VariableSet& variables) { return table.margin(variables); };
  margins.support = std::make_shared<Support>(margins.levels, Patterns{crew_children});
  Design design;
  design.assign(Model(4).generators(), margins.levels);
  Fitter fitter(margins);
  const Fit fit = fitter.fit(design);
  double deviance = -2 * std::inner_product(fit.statistics.begin(), fit.statistics.end(),
                                            fit.parameters.begin(), 0.0);
  for (const double count : table.counts()) {
    deviance += 2 * count * std::log(count);
  }
  EXPECT_NEAR(deviance, 1127.744, 5e-4);
  EXPECT_EQ(margins.support->cell_count(design.variables()) - fit.identification->count(), 21);
}

TEST(Zeros, SearchesMatchImportanceSampling) {
  const Example example({3, 2, 2}, {{{0, 0}, {2, 0}}}, 30);
  expect_searches_match(example.score(),
                        [&](const Model& model) { return example.truth(model).value; });
}

TEST(Zeros, ThatAreListedCellByCellTieOnlyTheirOwnVariables) {
  const Example example({3, 2, 2}, {{{0, 0}, {1, 0}, {2, 1}}, {{0, 0}, {1, 1}, {2, 1}}});
  EXPECT_EQ(example.score()->ties().sets, std::vector<VariableSet>({{0, 2}}));
}

// After a gate, 40 questions are asked of some and skipped by the others: 2^40 + 1 possible cells.
TEST(Zeros, OfALongSkipPatternNeedNoJointTable) {
  constexpr int count = 41;
  std::vector<Variable> variables{{"gate", {"no", "yes"}}};
  std::vector<std::vector<Table::Level>> columns{{0, 1}};
  Holes holes;
  for (int question = 1; question < count; ++question) {
    variables.push_back({std::to_string(question), {"skipped", "no", "yes"}});
    columns.push_back({0, 1});
    holes.impossible.insert(
        holes.impossible.end(),
        {{{0, 0}, {question, 1}}, {{0, 0}, {question, 2}}, {{0, 1}, {question, 0}}});
  }
  const auto score = conjugate_score(Table(variables, columns, {1, 1}, {}, holes));
  const double log_evidence = -2 * std::log(std::ldexp(1, count - 1) + 1) - std::numbers::ln2;
  EXPECT_NEAR(CachedScore(*score).log_evidence(Model(count)), log_evidence, 1e-9);
  EXPECT_NEAR(score->log_evidence({VariableSet::first(count).without(0)}), log_evidence, 1e-9);
}

TEST(Zeros, AreRefusedWhereTheyCannotHold) {
  const Cells cells = ramp({2, 2});
  const auto score = [&](Patterns patterns) {
    return conjugate_score(cells.table({.impossible = std::move(patterns)}));
  };
  EXPECT_THROW(score({{{0, 0}, {1, 1}}}), InputError);
  EXPECT_THROW(score({{{0, 2}}}), InputError);
  EXPECT_THROW(score({{{0, 0}}, {{0, 1}}}), InputError);
  EXPECT_THROW(static_cast<void>(pseudo_score(Example({2, 2}, {{{0, 0}, {1, 1}}}).table())),
               SettingError);
}

}  // namespace
}  // namespace primejump::test
