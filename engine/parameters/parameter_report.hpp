#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <primejump/parameters/parameter_table.hpp>

#include "io/json_document.hpp"

namespace primejump {

struct Result;

/// Whether a table is an average over models, whose reports also give each contrast given
/// inclusion.
enum class Averaged : bool { no, yes };

/// "a=1, b=2"
[[nodiscard]] std::string cell_label(std::span<const Variable> all, const VariableSet& variables,
                                     std::span<const int> levels);
[[nodiscard]] Json levels_json(std::span<const Variable> all, const VariableSet& variables,
                               std::span<const int> levels);
void add_marginal(Json& record, const Marginal& marginal);

/// `baseline`, `parameters`, `odds_ratios` and their counts.
void add_parameters(Document& document, const ParameterTable& table, Averaged averaged);
/// Those of a search, if it has them, and `unlisted_sample`.
void add_averages(Document& document, const Result& result);

/// Each row of order two also has its odds ratio.
[[nodiscard]] std::string contrasts_csv(std::span<const Variable> variables,
                                        std::span<const Contrast> contrasts, Averaged averaged);
/// In the layout of R's `posterior`.
[[nodiscard]] std::string parameter_draws_csv(const ParameterTable& table, Averaged averaged);

/// The same of a search: only a heading, if it has no average.
[[nodiscard]] std::string parameters_csv(const Result& result);
[[nodiscard]] std::string parameter_draws_csv(const Result& result);

/// Tables for a terminal, of at most this many rows.
[[nodiscard]] std::string describe_parameters(const ParameterTable& table, std::size_t most_rows);
[[nodiscard]] std::string describe_odds_ratios(const ParameterTable& table, std::size_t most_rows);
/// The clearest of the averaged odds ratios, after a blank line. Empty if there is none.
[[nodiscard]] std::string describe_averages(const ParameterTable& table, std::size_t most_rows);

}  // namespace primejump
