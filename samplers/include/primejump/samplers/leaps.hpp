#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <primejump/samplers/trace.hpp>

namespace primejump {

/// The terms that a search in this space adds and removes, sorted.
[[nodiscard]] std::vector<VariableSet> choices_in(const Model& model, Space space);

/// Flips several choices at once, which undoes itself and so needs no Hastings ratio.
struct Leap {
  /// Sorted.
  std::vector<VariableSet> choices;
  /// What it does to a walker's key.
  std::uint64_t key = 0;

  /// Nothing if that leaves the space.
  [[nodiscard]] std::optional<Model> applied_to(const Model& model, const ModelSpace& space) const;
};

/// The leaps between models that a warm-up found. They cross barriers that heat does not lower.
class Leaps {
 public:
  /// Counts a round's visits, beside which the earlier ones fade.
  void learn(std::span<const Trace> traces, Space space);
  /// Keeps the leap between two models for good.
  void add(const Model& first, const Model& second, Space space);

  [[nodiscard]] bool empty() const { return leaps_.empty(); }
  [[nodiscard]] const Leap& draw(Random& random) const;

 private:
  using Weights = std::map<std::vector<VariableSet>, double>;

  void list(Space space);

  std::map<Model, double> shares_;
  Weights kept_;
  std::vector<Leap> leaps_;
  std::vector<double> cumulative_;
};

}  // namespace primejump
