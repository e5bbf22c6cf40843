#pragma once

#include <optional>
#include <vector>

#include <primejump/search/search.hpp>
#include <primejump/table/table.hpp>

// What a search does about cases that are unseen or only partly seen.

namespace primejump {

/// The table behind a conjugate score, if it has such cases.
[[nodiscard]] const Table* table_with_hidden_cases(const Score& score);

/// The sampler that `wanted` comes to if it is `joint` or cases are hidden, and otherwise nothing.
/// Throws SettingError if it cannot serve.
[[nodiscard]] std::optional<Sampler> latent_sampler(const Score& score, Sampler wanted);

/// The terms that join all the lists, if they are to be forbidden. Throws SettingError.
[[nodiscard]] std::vector<VariableSet> forbidden_list_terms(const Problem& problem);

}  // namespace primejump
