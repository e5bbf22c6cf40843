#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

struct ExploreOptions {
  /// Go on until the neighbours of this many of the best models have been scored,
  std::size_t leaders = 1;
  /// and those of every model with this share of the mass found,
  double share = 1;
  /// or until this much work is done, in the units of Score::cost.
  double budget = 0;
  /// or this many neighbours are kept.
  std::size_t most_added = 100'000;
  std::stop_token stop{};
};

struct Exploration {
  /// The seeds and the neighbours that are not negligible beside them, each once, best first.
  std::vector<ScoredModel> models;
  double cost = 0;
  /// Whether it ran out of models that matter, and not into a limit.
  bool is_complete = true;
};

/// Best-first search from the seeds, which must be in the target's space.
[[nodiscard]] Exploration explore(const Target& target, std::vector<ScoredModel> seeds,
                                  const ExploreOptions& options);

/// A model of the space that shares many terms with `guide`, or nothing if the space
/// is empty or not connected.
[[nodiscard]] std::optional<Model> nearest_model(const ModelSpace& space, const Model& guide);

/// The model with the term added, or with it and all that contain it removed. In a graph space
/// removing a higher term changes nothing.
[[nodiscard]] Model toggled(const Model& model, const VariableSet& term, bool has_it, Space space);

/// A model of the space that has the term and is otherwise much like this one, if there is any.
[[nodiscard]] std::optional<Model> model_with(const ModelSpace& space, const Model& model,
                                              const VariableSet& term);

}  // namespace primejump
