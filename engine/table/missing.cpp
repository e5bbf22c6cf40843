#include "table/missing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "table/messages.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

void mark_code(SheetColumn& column, const std::string& code, bool even_if_quoted) {
  const std::string text = tidy(code);
  const auto number = parse_number(text);
  for (SheetValue& value : column.values) {
    const bool matches = number ? value.number == number : value.text == text;
    value.missing = value.missing || (matches && (even_if_quoted || !value.quoted));
  }
}

bool is_word_for_missing(const SheetValue& value, const SheetColumn& column) {
  if (value.text == "-") {
    return std::ranges::none_of(column.values, [](const auto& each) { return each.text == "+"; });
  }
  constexpr std::array<std::string_view, 17> words{
      "na", "n/a", "n.a.", "#n/a",    "<na>",   "nan",   "null",    "\\n",    ".",
      "..", "?",   "--",   "missing", "#null!", "#ref!", "#value!", "#div/0!"};
  return value.text != "NA" && std::ranges::count(words, lower_case(value.text)) > 0;
}

// Any negative integer, and 77, 88, 97, 98, 99, 777, 999 and so on.
bool has_shape_of_code(double number) {
  if (!is_whole(number) || number < 77) {
    return is_whole(number) && number < 0;
  }
  const std::string digits = fmt::format("{:.0f}", number);
  const bool repeats = digits.find_first_not_of(digits.front()) == std::string::npos;
  const bool nines = digits.find_first_not_of('9') >= digits.size() - 1;
  return digits.back() >= '7' && (repeats || nines);
}

// An accountant's number format writes -99 as (99) or 99-.
bool is_reformatted_code(std::string_view text) {
  const bool in_brackets = text.starts_with('(') && text.ends_with(')');
  if (!in_brackets && !text.ends_with('-')) {
    return false;
  }
  text.remove_suffix(1);
  const auto number = parse_number(text.substr(in_brackets ? 1 : 0));
  return number && has_shape_of_code(*number);
}

// The numbers of a column that have the shape of a code and lie apart from the rest.
std::set<double> isolated_codes(const std::set<double>& numbers, bool has_words) {
  std::set<double> codes;
  std::set<double> scale;
  for (const double number : numbers) {
    (has_shape_of_code(number) ? codes : scale).insert(number);
  }
  if (scale.empty()) {
    return has_words ? codes : scale;
  }
  // A scale may run on below zero in even steps, or be symmetric about it.
  const double step = scale.size() > 1 ? *std::next(scale.begin()) - *scale.begin() : 1;
  double lowest = *scale.begin();
  while (codes.contains(lowest - step)) {
    lowest -= step;
  }
  const double highest = *scale.rbegin();
  if (codes.contains(-highest)) {
    lowest = std::min(lowest, -highest);
  }
  std::erase_if(codes, [&](double code) { return code >= lowest && code < 1.5 * highest; });
  return codes;
}

}  // namespace

void mark_missing(Sheet& sheet, const ReadOptions& options) {
  for (SheetColumn& column : sheet.columns) {
    mark_code(column, "", true);
    for (const std::string& code : options.missing_codes) {
      mark_code(column, code, code != "NA");
    }
    const auto own = options.missing_codes_by_variable.find(column.name);
    if (own != options.missing_codes_by_variable.end()) {
      for (const std::string& code : own->second) {
        mark_code(column, code, true);
      }
    }
  }
}

void check_undeclared_codes(const Sheet& sheet, const SheetColumn& column, Notes& notes) {
  std::set<double> numbers;
  bool has_words = false;
  for (const SheetValue& value : column.values) {
    if (!value.missing && value.number) {
      numbers.insert(*value.number);
    }
    has_words = has_words || (!value.missing && !value.number);
  }
  const std::set<double> codes = isolated_codes(numbers, has_words);
  for (const SheetValue& value : column.values) {
    if (value.missing) {
      continue;
    }
    if (value.number ? codes.contains(*value.number)
                     : is_word_for_missing(value, column) || is_reformatted_code(value.text)) {
      stop(sheet.file, value.first_line,
           fmt::format("{} in column {} ({}) looks like a code for a missing value. If it is, add "
                       "it to data.missing_codes; if it is a level, "
                       "list the column's levels in data.levels.",
                       in_quotes(value.text), in_quotes(column.name), counted(value.rows, "row")));
    }
    // These two are levels too often to stop a run.
    const bool lone_nine = value.number == 9.0 && numbers.upper_bound(6) == --numbers.end();
    if (lone_nine || value.text == "NA") {
      notes.push_back(fmt::format(
          "{} in column {} was read as a level. If it marks a missing value, list it for that "
          "column in data.missing_codes.",
          in_quotes(value.text), in_quotes(column.name)));
    }
  }
}

}  // namespace primejump
