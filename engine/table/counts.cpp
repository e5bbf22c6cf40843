#include "table/counts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "table/messages.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

using Numbers = std::vector<std::optional<double>>;

Numbers parse_values(const SheetColumn& column, char decimal_mark) {
  Numbers numbers;
  numbers.reserve(column.values.size());
  for (const SheetValue& value : column.values) {
    numbers.push_back(parse_number(value.text, decimal_mark));
  }
  return numbers;
}

// One decimal mark serves the whole column: the one under which more of it is numbers.
Numbers parse_consistently(const Sheet& sheet, const SheetColumn& column) {
  Numbers with_point = parse_values(column, '.');
  Numbers with_comma = parse_values(column, ',');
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
                     "column {} as plain whole numbers.",
                     in_quotes(value.text), in_quotes(column.name)));
  }
  return with_point;
}

}  // namespace

std::vector<double> parse_counts(const Sheet& sheet, const SheetColumn& column) {
  const Numbers numbers = parse_consistently(sheet, column);
  std::vector<double> counts(sheet.row_count());
  ShortList absent;
  ShortList invalid;
  bool has_fractions = false;
  for (std::size_t row = 0; row < counts.size(); ++row) {
    const auto number = numbers[column.codes[row]];
    const bool fractional = number && *number != std::floor(*number);
    if (number && *number >= 0 && !fractional) {
      counts[row] = *number;
      continue;
    }
    has_fractions = has_fractions || fractional;
    const SheetValue& value = column.at(row);
    (value.missing ? absent : invalid)
        .add(fmt::format("line {} ({})", sheet.lines[row], in_quotes(value.text)));
  }
  if (!invalid.empty()) {
    stop(sheet.file,
         fmt::format("column {} has bad counts at {}. Counts are whole numbers, 0 or more; {}. If "
                     "each row is one case, set data.count: '' and list the columns to analyse in "
                     "data.variables.",
                     in_quotes(column.name), invalid.text(),
                     has_fractions ? "design weights are not counts" : "correct them in the file"));
  }
  if (!absent.empty()) {
    stop(sheet.file,
         fmt::format("column {} has no count at {}. Write 0 if such cases could have been seen "
                     "but were not. Impossible and unobserved cells are not supported yet, and "
                     "a row that is deleted counts as 0.",
                     in_quotes(column.name), absent.text()));
  }
  return counts;
}

}  // namespace primejump
