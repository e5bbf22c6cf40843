#pragma once

#include <span>
#include <string>
#include <string_view>

#include <primejump/graphs/model.hpp>

namespace primejump {

/// Reads `[a,b][b,c]` or `a*b + b*c`; `[]` and `1` mean independence. As in R, a formula may start
/// with `~` and use `a:b`, parentheses, `^` and `.`. A name with symbols in it goes in double,
/// single or back quotes, where a backslash escapes. Throws InputError, also for a formula that
/// takes more than 100,000 terms to expand or nests more than 50 deep.
[[nodiscard]] Model parse_model(std::string_view text, std::span<const std::string> names);

/// The set of the named variables. Throws InputError for an unknown or repeated name.
[[nodiscard]] VariableSet find_variables(std::span<const std::string> wanted,
                                         std::span<const std::string> names);

/// `[a,b]`, with names quoted where parse_model needs it.
[[nodiscard]] std::string format_term(const VariableSet& term, std::span<const std::string> names);

/// `[a,b][b,c]`, which parse_model reads back whatever the names contain.
[[nodiscard]] std::string format_generators(std::span<const VariableSet> generators,
                                            std::span<const std::string> names);

}  // namespace primejump
