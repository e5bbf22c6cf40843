#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <memory>

#include <gtest/gtest.h>

#include <primejump/search/search.hpp>

#include "engine/evidence/tables.hpp"

namespace primejump::test {

/// Runs both samplers in every space on three variables, under the uniform prior on models, and
/// compares the posteriors with those from the true log evidences.
inline void expect_searches_match(const std::shared_ptr<const Score>& score,
                                  const std::function<double(const Model&)>& log_evidence) {
  std::map<Model, double> truths;
  for (const char* text :
       {"a b c", "ab c", "ac b", "a bc", "ab ac", "ab bc", "ac bc", "ab ac bc", "abc"}) {
    truths[model_of(3, text)] = log_evidence(model_of(3, text));
  }
  for (const Space space : {Space::decomposable, Space::graphical, Space::hierarchical}) {
    std::map<Model, double> weights;
    double total = 0;
    for (const auto& [model, truth] : truths) {
      if (space == Space::hierarchical || model.is_graphical()) {
        total += weights[model] = std::exp(truth - truths.begin()->second);
      }
    }
    for (const Sampler sampler : {Sampler::enumerate, Sampler::collapsed}) {
      const Result result = sample({.space = space, .score = score, .prior = ModelPrior::uniform()},
                                   {.sampler = sampler, .threads = 1});
      double listed = 0;
      for (const auto& found : result.models) {
        EXPECT_NEAR(found.probability, weights.at(found.model) / total, 0.01);
        listed += weights.at(found.model) / total;
      }
      EXPECT_GT(listed, 0.99);
    }
  }
}

}  // namespace primejump::test
