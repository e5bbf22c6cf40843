#pragma once

#include <string>
#include <vector>

#include <primejump/graphs/decomposition.hpp>

namespace primejump {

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

  /// Roughly the microseconds that log_evidence takes. Budgets are counted in these, not on a
  /// clock, so that a seed reproduces a run.
  [[nodiscard]] virtual double cost(const Component& /*component*/) const { return 1.0; }
};

}  // namespace primejump
