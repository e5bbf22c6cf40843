#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/io/report.hpp>
#include <primejump/table/gaps.hpp>

#include "io/names.hpp"
#include "table/patterns.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::string describe_holes(const Table& table, const Gaps& gaps, std::size_t most_lines) {
  const Holes& holes = table.holes();
  std::string text;
  if (holes.has_gaps()) {
    text += fmt::format("  {} in {}\n", counted(gaps.missing_values, "missing value"),
                        counted(gaps.incomplete_cases, "incomplete case"));
  }
  Row patterns(holes.impossible.size());
  std::ranges::transform(holes.impossible, patterns.begin(), [&](const CellPattern& pattern) {
    return format_pattern(pattern, table.variables());
  });
  if (!patterns.empty()) {
    text += wrap(fmt::format("Impossible cells: {}", fmt::join(patterns, ", ")), most_lines, "  ");
  }
  if (holes.unobserved) {
    text += wrap(
        fmt::format("Unobserved cells: {}", format_pattern(*holes.unobserved, table.variables())),
        most_lines, "  ");
  }
  return text;
}

std::string what_was_read(const Table& table, const Gaps& gaps, std::size_t most_lines) {
  const Reading& reading = table.reading();
  const std::string counts =
      reading.count_column.empty() ? "" : ", counts in " + in_quotes(reading.count_column);
  const std::string dropped = reading.rows_dropped == 0
                                  ? ""
                                  : fmt::format(" ({} dropped)", with_commas(reading.rows_dropped));
  return printable(fmt::format("Read {}: {}{}", reading.file, reading.layout, counts)) +
         fmt::format("\n  {} in {}{}; {}\n", counted(gaps.cases, "case"),
                     counted(reading.rows_read, "row"), dropped,
                     counted(table.variables().size(), "variable")) +
         describe_holes(table, gaps, most_lines);
}

Row evidence_row(std::string kind, const Evidence& evidence, std::string generators) {
  return {std::move(kind), fmt::format("{:.4f}", evidence.log_evidence),
          evidence.grade == Grade::exact ? "" : fmt::format("{:.4f}", evidence.log_evidence_se),
          std::string(name_of(evidence.grade)), std::move(generators)};
}

std::string describe_model(const ModelEvidence& scored, std::span<const std::string> names) {
  std::vector<Row> rows{{"", "Log evidence", "SE", "Grade"},
                        evidence_row("whole model", scored.evidence, "")};
  for (const auto& [component, evidence] : scored.components) {
    rows.push_back(evidence_row("component", evidence,
                                component.is_saturated()
                                    ? format_term(component.variables, names)
                                    : format_generators(component.generators, names)));
  }
  for (const auto& [separator, evidence] : scored.separators) {
    rows.push_back(evidence_row("separator", evidence, format_term(separator.variables, names)));
  }
  return align_columns(rows, "<>><<", unlimited);
}

// The exponential, also where it is beyond the range of a double.
std::string odds(double log_odds) {
  const double exponent = log_odds / std::numbers::ln10;
  if (exponent < 2) {
    return fmt::format("{:.2f}", std::exp(log_odds));
  }
  return exponent < 6 ? with_commas(std::exp(log_odds)) : fmt::format("10^{:.1f}", exponent);
}

std::string describe_bayes_factors(const std::vector<BayesFactor>& factors) {
  std::vector<Row> rows{{"Models", "Log BF", "SE", "Grade", "The data favour"}};
  for (const BayesFactor& factor : factors) {
    const std::size_t favoured =
        factor.log_bayes_factor > 0 ? factor.numerator : factor.denominator;
    rows.push_back(
        {fmt::format("{} against {}", factor.numerator + 1, factor.denominator + 1),
         fmt::format("{:.4f}", factor.log_bayes_factor),
         fmt::format("{:.4f}", factor.log_bayes_factor_se), std::string(name_of(factor.grade)),
         factor.log_bayes_factor == 0 ? "neither"
                                      : fmt::format("model {}, by {} to 1", favoured + 1,
                                                    odds(std::abs(factor.log_bayes_factor)))});
  }
  return "Bayes factors\n" + align_columns(rows, "<>><<");
}

}  // namespace

std::string describe_briefly(const Table& table) {
  std::vector<std::string> variables;
  for (const Variable& variable : table.variables()) {
    variables.push_back(fmt::format("{} ({})", variable.name,
                                    variable.levels.size() > 5
                                        ? counted(variable.levels.size(), "level")
                                        : fmt::to_string(fmt::join(variable.levels, ", "))));
  }
  return what_was_read(table, count_gaps(table), 2) +
         wrap(fmt::to_string(fmt::join(variables, ", ")), 4, "  ");
}

std::string describe(const Table& table) {
  const auto variable_count = static_cast<int>(table.variables().size());
  const double cells = table.cell_count(VariableSet::first(variable_count));
  const Gaps gaps = count_gaps(table);
  std::string text = what_was_read(table, gaps, unlimited);
  text += fmt::format("  {} of {} cells are occupied\n", with_commas(table.counts().size()),
                      cells < 1e15 ? with_commas(cells) : "more than 10^15");
  for (const std::string& note : table.reading().notes) {
    text += wrap("Note: " + note, unlimited, "  ");
  }
  std::vector<Row> rows{{"Variable", "Level", "Cases"}};
  for (int index = 0; index < variable_count; ++index) {
    const Variable& variable = table.variables()[index];
    const std::vector<double>& counts = gaps.seen[index];
    for (std::size_t level = 0; level < counts.size(); ++level) {
      rows.push_back(
          {level == 0 ? variable.name : "", variable.levels[level], with_commas(counts[level])});
    }
    if (gaps.missing[index] > 0) {
      rows.push_back({"", "(missing)", with_commas(gaps.missing[index])});
    }
  }
  return text + "\n" + align_columns(rows, "<<>", unlimited);
}

std::string describe(const Table& table, const Comparison& comparison) {
  const std::vector<std::string> names = table.variable_names();
  std::vector<std::string> sections;
  sections.reserve(sections.size() + comparison.models.size());
  for (int number = 1; const ModelEvidence& scored : comparison.models) {
    sections.push_back(fmt::format("Model {}: {}\n{}", number++,
                                   printable(format_generators(scored.model.generators(), names)),
                                   describe_model(scored, names)));
  }
  if (!comparison.bayes_factors.empty()) {
    sections.push_back(describe_bayes_factors(comparison.bayes_factors));
  }
  if (comparison.interrupted) {
    sections.emplace_back("Interrupted: the evidence is less precise than it would have been.\n");
  }
  return fmt::to_string(fmt::join(sections, "\n"));
}

}  // namespace primejump
