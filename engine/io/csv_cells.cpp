#include "io/csv_cells.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace primejump {
namespace {

// Quotes alone do not stop a spreadsheet from evaluating a formula, or from turning 007 into 7
// and 1-2 into a date. Guarding an apostrophe too means that dropping one always gives the name.
bool needs_guard(std::string_view text) {
  const std::string_view start = text.substr(std::min(text.find_first_not_of(' '), text.size()), 1);
  return start.find_first_of("=+-@\t\r\n'") == 0 ||
         (text.find_first_not_of("0123456789 .,:/+-%$()eE") == std::string_view::npos &&
          text.find_first_of("0123456789") < text.find_first_of("eE"));
}

bool is_plain_number(std::string_view text) {
  constexpr std::size_t spreadsheet_digits = 15;
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return text.size() <= spreadsheet_digits && number_cell(number) == text;
}

std::string guarded(std::string_view text) {
  return std::string(needs_guard(text) ? "'" : "").append(text);
}

}  // namespace

std::string text_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char character : guarded(text)) {
    cell.append(character == '"' ? 2 : 1, character);
  }
  return cell + '"';
}

std::string number_cell(std::optional<double> number) {
  return number && std::isfinite(*number) ? fmt::to_string(*number) : "";
}

std::string label_cell(std::string_view label) {
  return is_plain_number(label) ? std::string(label) : text_cell(label);
}

std::string copied_cell(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  return is_number && std::isfinite(number) ? std::string(text) : text_cell(text);
}

std::string label_as_read(std::string_view label) {
  return is_plain_number(label) ? std::string(label) : guarded(label);
}

}  // namespace primejump
