#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace primejump {

/// The text without blanks at its ends, and with one space for each run of them inside.
/// Line breaks and no-break spaces are blanks too.
[[nodiscard]] std::string tidy(std::string_view text);

/// Equal for UTF-8 texts that differ only in letter case (Latin or Cyrillic), accents, character
/// width, spaces or a final full stop. It is for comparing, not for showing.
[[nodiscard]] std::u32string skeleton(std::string_view text);

/// A finite number with the given decimal mark, '.' or ','. Thousands may be grouped by the other
/// mark, spaces or apostrophes.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, char decimal_mark);

/// A number with a decimal point or, failing that, a decimal comma.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// Whether a number is an integer that a double holds exactly.
[[nodiscard]] bool is_whole(double number);

}  // namespace primejump
