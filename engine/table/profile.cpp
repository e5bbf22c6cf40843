#include "table/profile.hpp"

#include <algorithm>
#include <string_view>

#include "table/words.hpp"

namespace primejump {
namespace {

bool is_percentage(std::string_view text) {
  return text.ends_with('%') && parse_number(tidy(text.substr(0, text.size() - 1)));
}

}  // namespace

Profile::Profile(const SheetColumn& column) {
  for (const SheetValue& value : column.values) {
    if (value.missing) {
      continue;
    }
    rows += value.rows;
    ++distinct;
    seen_once += value.rows == 1 ? 1 : 0;
    if (value.number) {
      ++numbers;
      whole_numbers += is_whole(*value.number) ? 1 : 0;
      rows_of_one += *value.number == 1 ? value.rows : 0;
      lowest = std::min(lowest, *value.number);
      highest = std::max(highest, *value.number);
    } else if (is_percentage(value.text)) {
      ++numbers;
    }
  }
}

bool Profile::looks_measured() const {
  if (!is_numeric()) {
    return false;
  }
  const bool rarely_repeated = distinct >= 4 && 2 * seen_once >= distinct;
  if (whole_numbers < numbers) {
    return distinct > 10 || rarely_repeated;
  }
  const bool scattered = highest - lowest > 2.0 * static_cast<double>(distinct);
  return (distinct > 20 && seen_once > 0) || (scattered && rarely_repeated);
}

}  // namespace primejump
