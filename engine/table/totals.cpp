#include "table/totals.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

#include "table/messages.hpp"
#include "table/profile.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

bool is_word_for_total(const std::string& text) {
  constexpr std::array<std::string_view, 14> words{
      "sum",    "total",     "totals", "subtotal", "(all)",  "overall", "summe",
      "gesamt", "insgesamt", "totale", "totaal",   "totalt", "total:",  "gesamtergebnis"};
  const std::string word = lower_case(text);
  return std::ranges::count(words, word) > 0 || word.ends_with(" total");
}

// Whether a value has as many cases as the rest of its column in each of several cells of the
// other columns. That is no coincidence, whatever the value is called.
bool balances_in_every_cell(const Sheet& sheet, const SheetColumn& column, std::size_t code,
                            const SheetColumn* count, std::span<const double> counts) {
  SheetColumns others;
  for (const SheetColumn& other : sheet.columns) {
    if (&other != &column && &other != count && !other.identifies_rows() &&
        !Profile(other).looks_measured()) {
      others.push_back(&other);
    }
  }
  const auto cells = hash_rows(sheet, others);
  std::unordered_map<std::uint64_t, double> excess;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    excess[cells[row]] += column.codes[row] == code ? counts[row] : -counts[row];
  }
  return excess.size() > 1 &&
         std::ranges::all_of(excess, [](const auto& cell) { return cell.second == 0; });
}

// The value that holds exactly half of all cases as a total would, or null.
const SheetValue* find_total_by_sums(const Sheet& sheet, const SheetColumn& column,
                                     const SheetColumn* count, std::span<const double> counts) {
  std::vector<double> sums(column.values.size());
  for (std::size_t row = 0; row < counts.size(); ++row) {
    sums[column.codes[row]] += counts[row];
  }
  if (std::ranges::count_if(sums, [](double sum) { return sum > 0; }) < 3) {
    return nullptr;
  }
  const auto half = std::ranges::find(sums, std::accumulate(sums.begin(), sums.end(), 0.0) / 2);
  if (half == sums.end()) {
    return nullptr;
  }
  const auto code = static_cast<std::size_t>(half - sums.begin());
  const SheetValue& value = column.values[code];
  const bool closes_file = value.first_line == sheet.lines.back() && sheet.row_count() > 4;
  return closes_file || lower_case(value.text).starts_with("all") ||
                 balances_in_every_cell(sheet, column, code, count, counts)
             ? &value
             : nullptr;
}

}  // namespace

void check_no_totals(const Sheet& sheet, const SheetColumns& variables, const SheetColumn* count,
                     std::span<const double> counts, const ReadOptions& options) {
  for (const SheetColumn& column : sheet.columns) {
    if (&column == count || options.levels.contains(column.name)) {
      continue;
    }
    // Among cases only the last row can be a total; elsewhere the word is a level.
    const auto named = std::ranges::find_if(column.values, [&](const SheetValue& value) {
      return (count != nullptr || value.first_line == sheet.lines.back()) &&
             is_word_for_total(value.text);
    });
    const SheetValue* total = named == column.values.end() ? nullptr : &*named;
    // An expert may well give one level half of the weight.
    if (total == nullptr && count != nullptr && !options.allows_fractions) {
      total = find_total_by_sums(sheet, column, count, counts);
    }
    const bool drops_gaps =
        options.missing == Missing::drop && std::ranges::count(variables, &column) > 0;
    if (total != nullptr && !(total->missing && drops_gaps)) {
      stop(
          sheet.file, total->first_line,
          fmt::format("{} in column {} ({}) looks like a total, which would count cases twice. "
                      "Delete such rows; if it is a level, list the column's levels in "
                      "data.levels.",
                      in_quotes(total->text), in_quotes(column.name), counted(total->rows, "row")));
    }
  }
}

}  // namespace primejump
