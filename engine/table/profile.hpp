#pragma once

#include <cstddef>
#include <limits>

#include "table/sheet.hpp"

namespace primejump {

/// What kind of values a column holds, missing ones aside.
struct Profile {
  explicit Profile(const SheetColumn& column);

  std::size_t rows = 0;
  std::size_t rows_of_one = 0;
  /// These count distinct values. A percentage is a number that is not whole.
  std::size_t distinct = 0;
  std::size_t numbers = 0;
  std::size_t whole_numbers = 0;
  std::size_t seen_once = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();

  /// Mostly numbers, so that a few entries such as "<5" don't hide a column of them.
  [[nodiscard]] bool is_numeric() const { return 2 * numbers > distinct; }
  [[nodiscard]] bool is_whole_and_not_negative() const {
    return is_numeric() && whole_numbers == numbers && lowest >= 0;
  }
  /// Whole numbers from 0 to 10, as levels are usually coded.
  [[nodiscard]] bool has_small_codes() const {
    return is_whole_and_not_negative() && highest <= 10;
  }
  [[nodiscard]] bool has_only_zero_and_one() const { return has_small_codes() && highest <= 1; }
  /// Consecutive whole numbers, each on one row.
  [[nodiscard]] bool numbers_rows() const {
    return whole_numbers == rows && highest - lowest < static_cast<double>(rows);
  }
  /// Numbers that are too many, too rarely repeated or too scattered to be codes.
  [[nodiscard]] bool looks_measured() const;
};

}  // namespace primejump
