#pragma once

#include <string>
#include <string_view>

#include <primejump/evidence/evidence.hpp>
#include <primejump/search/result.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

// Text for a terminal. The summary of a search is Result::summary().

/// The text with everything that a terminal would obey or hide written as an escape.
[[nodiscard]] std::string printable(std::string_view text);

/// How the data were read, in a few lines. It leaves out the notes of the Reading.
[[nodiscard]] std::string describe_briefly(const Table& table);
/// How the data were read, with the number of cases at every level.
[[nodiscard]] std::string describe(const Table& table);
[[nodiscard]] std::string describe(const Table& table, const Comparison& comparison);

// JSON documents. A number that is not finite is null.

[[nodiscard]] std::string to_json(const Table& table);
[[nodiscard]] std::string to_json(const Table& table, const Comparison& comparison);
[[nodiscard]] std::string to_json(const Table& table, const Result& result);

// CSV. A name that a spreadsheet would take for a formula, number or date gets a leading
// apostrophe.

[[nodiscard]] std::string models_csv(const Result& result);
[[nodiscard]] std::string edges_csv(const Result& result);
[[nodiscard]] std::string terms_csv(const Result& result);
/// In the layout of R's `posterior`.
[[nodiscard]] std::string draws_csv(const Result& result);

/// The likely edges, for Graphviz.
[[nodiscard]] std::string to_dot(const Result& result);

}  // namespace primejump
