#pragma once

#include <concepts>
#include <functional>
#include <utility>

#include <primejump/graphs/model.hpp>

namespace primejump {

/// How many of the choices that a space leaves free a model took and declined: edges in the graph
/// spaces; interaction terms and minimal missing terms in the hierarchical one.
struct Choices {
  int included = 0;
  int excluded = 0;
};

/// Prior weights of models, up to a constant.
class ModelPrior {
 public:
  enum class Kind { inclusion_probability, uniform, beta_binomial, custom };

  /// An inclusion probability of one half.
  ModelPrior() = default;
  /// Any finite log weight. It must depend on the model alone and be safe to call from several
  /// threads.
  template <std::invocable<const Model&> Function>
  ModelPrior(Function function)  // NOLINT(google-explicit-constructor): a lambda is a prior
      : kind_(Kind::custom), custom_(std::move(function)) {}

  /// These throw SettingError for a parameter out of range.
  [[nodiscard]] static ModelPrior inclusion_probability(double probability);
  [[nodiscard]] static ModelPrior beta_binomial(double included, double excluded);
  [[nodiscard]] static ModelPrior uniform();
  /// An inclusion probability of one half up to ten variables. Beyond that, so many pairs would
  /// give false edges by chance, and it is beta_binomial(1, 3), which learns how dense the graph
  /// is.
  [[nodiscard]] static ModelPrior usual(int variable_count);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// The inclusion probability and its complement, or the two shapes of the beta distribution.
  [[nodiscard]] std::pair<double, double> parameters() const { return {included_, excluded_}; }

  /// The log weight under a built-in prior, which needs no more than the counts.
  [[nodiscard]] double log_weight(Choices choices) const;
  /// The log weight under a custom prior.
  [[nodiscard]] double log_weight(const Model& model) const { return custom_(model); }

 private:
  ModelPrior(Kind kind, double included, double excluded)
      : kind_(kind), included_(included), excluded_(excluded) {}

  Kind kind_ = Kind::inclusion_probability;
  double included_ = 0.5;
  double excluded_ = 0.5;
  std::function<double(const Model&)> custom_;
};

}  // namespace primejump
