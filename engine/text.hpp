#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace primejump {

inline constexpr std::size_t screen_width = 100;

/// ASCII letters only.
[[nodiscard]] std::string lower_case(std::string text);
[[nodiscard]] std::string trim(const std::string& text);
/// In terminal columns.
[[nodiscard]] std::size_t display_width(std::string_view text);
/// Printable, and cut with "..." if it is wider than `width`.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t width);
/// A user's value, as a message shows it.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// "1,841"
[[nodiscard]] std::string with_commas(double count);
/// "1 case", "1,841 cases"
[[nodiscard]] std::string counted(double count, std::string_view noun);

/// Printable lines that fit the screen, each ended by a line break. They break at spaces and
/// between generators, and the last of `most_lines` is cut short if more would follow.
[[nodiscard]] std::string wrap(std::string_view text, std::size_t most_lines,
                               std::string_view indent = "");

/// Indented lines with aligned columns: `alignment` has '<' or '>' for each. The last column is
/// cut short where a line would be wider than `width`.
[[nodiscard]] std::string align_columns(const std::vector<std::vector<std::string>>& rows,
                                        std::string_view alignment,
                                        std::size_t width = screen_width);

}  // namespace primejump
