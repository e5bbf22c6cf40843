#pragma once

#include <memory>

#include <primejump/samplers/score.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// The marginal pseudo-likelihood of graphs: for each variable and each configuration of its
/// neighbours, the Dirichlet-multinomial evidence with 1/2 per cell. It gives another posterior
/// than the conjugate prior does, and has no limit on the graph. The score keeps its own copy of
/// the table. Throws SettingError if that has structural zeros.
[[nodiscard]] std::shared_ptr<const Score> pseudo_score(const Table& table);

}  // namespace primejump
