#include "table/counts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "table/messages.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

using Numbers = std::vector<std::optional<double>>;

// A weight may also be written 12.5% or 1/8.
std::optional<double> parse_weight(std::string_view text, char decimal_mark) {
  const auto mark = text.find_first_of("%/");
  const auto number = parse_number(tidy(text.substr(0, mark)), decimal_mark);
  if (!number || mark == std::string_view::npos) {
    return number;
  }
  const auto divisor =
      text.substr(mark) == "%" ? 100 : parse_number(tidy(text.substr(mark + 1)), decimal_mark);
  return divisor > 0 ? std::optional(*number / *divisor) : std::nullopt;
}

Numbers parse_values(const SheetColumn& column, char decimal_mark, bool are_weights) {
  Numbers numbers;
  numbers.reserve(column.values.size());
  for (const SheetValue& value : column.values) {
    numbers.push_back(are_weights ? parse_weight(value.text, decimal_mark)
                                  : parse_number(value.text, decimal_mark));
  }
  return numbers;
}

// One decimal mark serves the whole column: the one under which more of it is numbers.
Numbers parse_consistently(const Sheet& sheet, const SheetColumn& column, bool are_weights) {
  Numbers with_point = parse_values(column, '.', are_weights);
  Numbers with_comma = parse_values(column, ',', are_weights);
  const auto point_failures = std::count(with_point.begin(), with_point.end(), std::nullopt);
  const auto comma_failures = std::count(with_comma.begin(), with_comma.end(), std::nullopt);
  if (comma_failures < point_failures) {
    return with_comma;
  }
  if (comma_failures == 0 && sheet.layout.separator != ',' && with_point != with_comma) {
    const auto index = std::ranges::mismatch(with_point, with_comma).in1 - with_point.begin();
    const SheetValue& value = column.values[index];
    stop(sheet.file, value.first_line,
         fmt::format("the count {} could have a decimal mark or a thousands separator. Save "
                     "column {} {}.",
                     in_quotes(value.text), in_quotes(column.name),
                     are_weights ? "with two or four decimals" : "as plain whole numbers"));
  }
  return with_point;
}

}  // namespace

Counts parse_counts(const Sheet& sheet, const SheetColumn& column, bool are_weights) {
  const Numbers numbers = parse_consistently(sheet, column, are_weights);
  Counts counts{.column = &column, .of_row = std::vector<double>(sheet.row_count())};
  ShortList invalid;
  bool has_fractions = false;
  for (std::size_t row = 0; row < sheet.row_count(); ++row) {
    const auto number = numbers[column.codes[row]];
    const bool fractional = !are_weights && number && *number != std::floor(*number);
    if (number && *number >= 0 && !fractional) {
      counts.of_row[row] = *number;
      continue;
    }
    const SheetValue& value = column.at(row);
    if (value.missing || value.text == "NA") {
      counts.absent_rows.push_back(row);
      continue;
    }
    has_fractions = has_fractions || fractional;
    invalid.add(fmt::format("line {} ({})", sheet.lines[row], in_quotes(value.text)));
  }
  if (are_weights && !invalid.empty()) {
    stop(sheet.file,
         fmt::format("column {} has bad weights at {}. Weights are numbers, 0 or more, such as 3, "
                     "0.125, 12.5% or 1/8.",
                     in_quotes(column.name), invalid.text()));
  }
  if (!invalid.empty()) {
    stop(sheet.file,
         fmt::format("column {} has bad counts at {}. Counts are whole numbers, 0 or more; {}. If "
                     "each row is one case, set data.count: '' and list the columns to analyse in "
                     "data.variables.",
                     in_quotes(column.name), invalid.text(),
                     has_fractions ? "design weights are not counts" : "correct them in the file"));
  }
  return counts;
}

}  // namespace primejump
