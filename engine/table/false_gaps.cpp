#include "table/false_gaps.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "table/messages.hpp"

namespace primejump {
namespace {

const SheetValue* find_blank(const Coding& coding) {
  const auto& values = coding.column->values;
  const auto blank =
      std::ranges::find_if(values, [](const auto& each) { return each.text.empty(); });
  return blank == values.end() || coding.declared ? nullptr : &*blank;
}

void check_no_ticks(const Sheet& sheet, const Coding& coding) {
  const SheetValue* blank = find_blank(coding);
  if (blank != nullptr && coding.levels.size() == 1) {
    stop(sheet.file, blank->first_line,
         fmt::format("column {} holds only {} and empty fields, like ticks and blanks. If an empty "
                     "field means no, write that in the file; if not, leave the column out of "
                     "data.variables.",
                     in_quotes(coding.column->name), in_quotes(coding.levels.front())));
  }
}

// As in a pivot table.
void check_labels_repeat(const Sheet& sheet, const Coding& first) {
  const SheetValue* blank = find_blank(first);
  const auto& values = first.column->values;
  if (blank != nullptr && !values.front().missing &&
      2 * std::size_t{blank->rows} >= sheet.row_count() &&
      std::ranges::all_of(values,
                          [](const auto& each) { return each.missing || each.rows == 1; })) {
    stop(sheet.file, blank->first_line,
         fmt::format("column {} names each level once and is empty below it, as in a pivot table. "
                     "Repeat the labels on every row; if these are missing values, list the "
                     "column's levels in data.levels.",
                     in_quotes(first.column->name)));
  }
}

// As from SQL's ROLLUP.
void check_no_subtotals(const Sheet& sheet, std::span<const Coding> codings,
                        const std::vector<double>& counts) {
  std::vector<std::size_t> complete;
  std::vector<std::size_t> incomplete;
  for (std::size_t row = 0; row < counts.size(); ++row) {
    if (counts[row] > 0) {
      const auto has_gap = [row](const Coding& coding) {
        return coding.at(row) == Coding::missing;
      };
      (std::ranges::any_of(codings, has_gap) ? incomplete : complete).push_back(row);
    }
  }
  constexpr std::size_t most_checked = 50;
  constexpr double past_coincidence = 20;
  incomplete.resize(std::min(incomplete.size(), most_checked));
  double matched = 0;
  for (const std::size_t row : incomplete) {
    double sum = 0;
    for (const std::size_t other : complete) {
      const auto agrees = [&](const Coding& coding) {
        return coding.at(row) == Coding::missing || coding.at(row) == coding.at(other);
      };
      sum += std::ranges::all_of(codings, agrees) ? counts[other] : 0;
    }
    if (sum != counts[row]) {
      return;
    }
    matched += sum;
  }
  if (matched >= past_coincidence) {
    stop(sheet.file, sheet.lines[incomplete.front()],
         "the rows with gaps are the sums of the rows that they match, like totals, which would "
         "count cases twice. Set data.missing: drop; if they are cases with missing values, list "
         "the levels in data.levels.");
  }
}

}  // namespace

void check_gaps_are_missing(const Sheet& sheet, std::span<const Coding> codings,
                            const Counts& counts) {
  const auto is_suspect = [](const Coding& coding) {
    return coding.has_gaps() && !coding.declared;
  };
  if (counts.column != nullptr && std::ranges::any_of(codings, is_suspect)) {
    check_labels_repeat(sheet, codings.front());
    check_no_subtotals(sheet, codings, counts.of_row);
  }
  for (const Coding& coding : codings) {
    check_no_ticks(sheet, coding);
  }
}

}  // namespace primejump
