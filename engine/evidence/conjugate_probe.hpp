#pragma once

#include <cstddef>
#include <memory>

#include "evidence/conjugate.hpp"

namespace primejump {

/// A probe of the fast grade. It fits a model whole, because a new edge can merge components.
/// The score must outlive it.
[[nodiscard]] std::unique_ptr<Probe> make_conjugate_probe(const ConjugateScore& score,
                                                          std::size_t bytes);

/// Infinite for a model that such a probe cannot hold.
[[nodiscard]] double conjugate_probe_cost(const ConjugateScore& score, const Model& model);

}  // namespace primejump
