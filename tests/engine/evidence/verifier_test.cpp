#include "evidence/verifier.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "engine/evidence/oracles.hpp"

namespace primejump::test {
namespace {

/// Each variable of a ring interacts with the next two, and a chord may be added.
Model ring(int count, const VariableSet& chord = {0, 1}) {
  std::vector<VariableSet> generators{chord};
  for (int variable = 0; variable < count; ++variable) {
    generators.push_back({variable, (variable + 1) % count});
    generators.push_back({variable, (variable + 2) % count});
  }
  return Model(count, generators);
}

Table one_case(int count) {
  std::vector<Variable> variables;
  variables.reserve(count);
  for (int variable = 0; variable < count; ++variable) {
    variables.push_back({.name = std::to_string(variable), .levels = {"0", "1"}});
  }
  return {std::move(variables), std::vector<std::vector<Table::Level>>(count, {0}), {1.0}};
}

// One case is equally likely to fall in any cell, whatever the model. The posterior constants are
// bridged on a tree, and all prior ones but the first are linked.
TEST(LargeComponents, GiveOneCaseTheSameEvidenceAtAnyNumberOfThreads) {
  constexpr int count = 17;
  const auto score = conjugate_score(one_case(count), {.alpha = 4});
  const std::vector<Model> models{ring(count), ring(count, {0, 3}), ring(count, {0, 1, 2})};
  const CompareOptions options{.standard_error = 0.1, .threads = 1};
  const Comparison found = compare(*score, models, options);
  for (const ModelEvidence& model : found.models) {
    EXPECT_EQ(model.evidence.grade, Grade::verified);
    EXPECT_NEAR(model.evidence.log_evidence, -count * std::log(2),
                4 * model.evidence.log_evidence_se);
  }
  const Comparison again = compare(*score, models, {.standard_error = 0.1, .threads = 2});
  for (std::size_t pair = 0; pair < found.bayes_factors.size(); ++pair) {
    const BayesFactor& factor = found.bayes_factors[pair];
    EXPECT_NEAR(factor.log_bayes_factor, 0, 4 * factor.log_bayes_factor_se);
    EXPECT_EQ(factor.log_bayes_factor, again.bayes_factors[pair].log_bayes_factor);
  }
}

// The rings' prior constants have too many dimensions to be measured whole.
TEST(LargeComponents, ShareTheErrorOfAPredictedRoot) {
  constexpr int count = 52;
  const ConjugateScore score(one_case(count), {});
  Verifier verifier(score, 1, true);
  const std::vector<Parts> parts = verifier.enrol(
      std::vector{decompose(ring(count)).components, decompose(ring(count, {0, 1, 2})).components});
  const Errors before = verifier.errors(parts[0], parts[1]);
  EXPECT_LT(standard_error(before), standard_error(verifier.errors(parts[0])) / 4);

  const Parts first{parts[0].back()};
  const Parts second{parts[1].back()};
  EXPECT_FALSE(verifier.is_verified_beside(second, first));
  std::vector<double> effects(verifier.integral_count());
  effects[first.front()] = effects[second.front()] = 1;
  while (verifier.refine(effects, Verifier::Aim::coverage, 1e6, {})) {
  }
  EXPECT_EQ(verifier.grade(first), Grade::fast);
  EXPECT_EQ(verifier.grade(second), Grade::fast);
  EXPECT_TRUE(verifier.is_verified_beside(second, first));
  EXPECT_GT(verifier.predicted_error(second), 1);
  EXPECT_NEAR(verifier.predicted_error(second, first), 0, 1e-9);
  EXPECT_GT(standard_error(verifier.errors(second, first)), 0);
  EXPECT_LT(standard_error(verifier.errors(second, first)), 0.05);
}

}  // namespace
}  // namespace primejump::test
