#pragma once

#include <functional>
#include <vector>

#include <primejump/search/search.hpp>

namespace primejump::test {

/// A posterior on up to four variables, summed over every set of terms. It takes the evidence
/// from compare(), and nothing from the samplers.
class BruteForce {
 public:
  BruteForce(const Problem& problem, const CompareOptions& options);

  /// 0 for a model outside the space.
  [[nodiscard]] double probability(const Model& model) const;
  [[nodiscard]] double inclusion(const VariableSet& term) const;
  [[nodiscard]] double prior_inclusion(const VariableSet& term) const;
  [[nodiscard]] double log_bayes_factor(const VariableSet& term) const;
  [[nodiscard]] Model median_model() const;

 private:
  [[nodiscard]] double log_odds(const std::vector<double>& log_weights,
                                const std::function<bool(const Model&)>& event) const;

  std::vector<VariableSet> interactions_;
  std::vector<Model> models_;
  std::vector<double> log_priors_;
  std::vector<double> log_posteriors_;
};

}  // namespace primejump::test
