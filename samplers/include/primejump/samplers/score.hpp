#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <primejump/graphs/ties.hpp>

namespace primejump {

/// The terms by which two neighbouring models differ.
struct Change {
  std::vector<VariableSet> terms;
  bool removes = false;
};

/// Holds one model's fit, from which it can judge the neighbouring models cheaply and fit them
/// quickly. It belongs to one chain, so its last digits may depend on what it held before.
class Probe {
 public:
  Probe() = default;
  Probe(const Probe&) = delete;
  Probe(Probe&&) = delete;
  Probe& operator=(const Probe&) = delete;
  Probe& operator=(Probe&&) = delete;
  virtual ~Probe() = default;

  /// An empty probe for the same chain.
  [[nodiscard]] virtual std::unique_ptr<Probe> sibling() const = 0;

  /// Takes up a model and returns its log evidence, or nothing if it is too large to hold.
  /// With `neighbour`, a sibling, the model is what the change makes of that one's.
  virtual std::optional<double> hold(const Model& model, const Probe* neighbour,
                                     const Change& change) = 0;

  [[nodiscard]] virtual bool is_holding() const = 0;

  /// Roughly what the change would add to the log evidence. Nothing if it cannot tell.
  [[nodiscard]] virtual std::optional<double> estimate(const Change& change) const = 0;
};

/// A marginal likelihood that factorises over prime components and separators.
/// The samplers decompose, cache and parallelise; a score supplies one number per component.
class Score {
 public:
  Score() = default;
  Score(const Score&) = delete;
  Score(Score&&) = delete;
  Score& operator=(const Score&) = delete;
  Score& operator=(Score&&) = delete;
  virtual ~Score() = default;

  [[nodiscard]] virtual const std::vector<std::string>& variable_names() const = 0;

  /// The log evidence of the data on the component's variables. It must depend on the component
  /// alone and be safe to call from several threads. Minus infinity says that the component is
  /// too large to score, which puts the models that have it outside the space.
  [[nodiscard]] virtual double log_evidence(const Component& component) const = 0;

  /// What limits its factorising: none by default. A score that wraps another must pass them on.
  [[nodiscard]] virtual const Ties& ties() const;
  /// The components and separators that a model's evidence is made of.
  [[nodiscard]] Decomposition split(const Model& model) const { return ties().split(model); }

  /// Roughly the microseconds that log_evidence takes. Budgets are counted in these, not on a
  /// clock, so that a seed reproduces a run.
  [[nodiscard]] virtual double cost(const Component& /*component*/) const { return 1.0; }

  /// A score that has probes lets chains screen their proposals. The probe and its siblings may
  /// cache about `bytes` between them.
  [[nodiscard]] virtual std::unique_ptr<Probe> make_probe(std::size_t /*bytes*/) const {
    return {};
  }
  /// The cost of a probe's holding the model.
  [[nodiscard]] virtual double probe_cost(const Model& /*model*/) const {
    return std::numeric_limits<double>::infinity();
  }
};

/// A score of graphs that is a sum over the variables, each given its neighbours. It does not
/// factorise over components, and the samplers never split it.
class NodewiseScore : public Score {
 public:
  /// It must depend on its arguments alone and be safe to call from several threads.
  [[nodiscard]] virtual double log_conditional(int variable,
                                               const VariableSet& neighbours) const = 0;

  /// The score of the component's graph alone.
  [[nodiscard]] double log_evidence(const Component& component) const final;
};

}  // namespace primejump
