#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace primejump {

/// In quotes, and led by an apostrophe if a spreadsheet would take it for anything but text.
[[nodiscard]] std::string text_cell(std::string_view text);
/// Empty unless the number is finite.
[[nodiscard]] std::string number_cell(std::optional<double> number);

/// A name or level in a data file: a number that a spreadsheet would keep as it is stays bare.
[[nodiscard]] std::string label_cell(std::string_view label);
/// A value copied from the user's rows: any number stays as it was written.
[[nodiscard]] std::string copied_cell(std::string_view text);
/// What a reader finds in label_cell(label).
[[nodiscard]] std::string label_as_read(std::string_view label);

}  // namespace primejump
