#pragma once

#include <primejump/graphs/decomposition.hpp>

#include "io/json_document.hpp"

namespace primejump {

/// The model's deviance and largest residuals. Null unless they are quick to get.
[[nodiscard]] Json best_fit_json(const Model& model, const Decomposition& parts,
                                 const Table& table);

}  // namespace primejump
