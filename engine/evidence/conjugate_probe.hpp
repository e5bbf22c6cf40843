#pragma once

#include <cstddef>
#include <memory>

#include <primejump/samplers/score.hpp>

#include "loglinear/margins.hpp"

namespace primejump {

/// A probe of the fast grade. It fits a model whole, because a new edge can merge components.
/// The margins, of counts plus a uniform table of weight `alpha`, must outlive it.
[[nodiscard]] std::unique_ptr<Probe> make_conjugate_probe(const Margins& posterior, double alpha,
                                                          std::size_t bytes);

/// Infinite for a model that such a probe cannot hold.
[[nodiscard]] double conjugate_probe_cost(const Margins& posterior, const Model& model);

}  // namespace primejump
