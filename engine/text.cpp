#include "text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <primejump/io/report.hpp>

namespace primejump {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

// The bytes of the longest run of whole characters that fits.
std::size_t fitting_bytes(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  for (std::size_t used = 0; bytes < text.size();) {
    std::size_t end = bytes + 1;
    while (end < text.size() && continues_character(text[end])) {
      ++end;
    }
    used += display_width(text.substr(bytes, end - bytes));
    if (used > width) {
      break;
    }
    bytes = end;
  }
  return bytes;
}

// Where to end a line of at most `bytes` bytes.
std::size_t line_break(std::string_view text, std::size_t bytes) {
  for (std::size_t end = bytes; end > 0; --end) {
    if (text[end] == ' ' || text.substr(end - 1, 2) == "][") {
      return end;
    }
  }
  return bytes;
}

}  // namespace

std::string printable(std::string_view text) {
  // The debug format escapes what is unprintable. Its quotes, and the escapes for them, can go.
  const std::string escaped = fmt::format("{:?}", text);
  std::string shown;
  for (std::size_t index = 1; index + 1 < escaped.size(); ++index) {
    if (escaped[index] == '\\' && (escaped[index + 1] == '\\' || escaped[index + 1] == '"')) {
      ++index;
    }
    shown += escaped[index];
  }
  return shown;
}

std::string lower_case(std::string text) {
  boost::to_lower(text, std::locale::classic());
  return text;
}

std::string trim(const std::string& text) { return boost::trim_copy(text, std::locale::classic()); }

std::size_t display_width(std::string_view text) {
  // fmt knows the width, but shows it only by the padding that it adds.
  const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

std::string shorten(std::string_view text, std::size_t width) {
  constexpr std::string_view ellipsis = "...";
  std::string shown = printable(text);
  if (display_width(shown) > width) {
    shown.resize(fitting_bytes(shown, width - std::min(width, ellipsis.size())));
    shown += ellipsis;
  }
  return shown;
}

std::string in_quotes(std::string_view text) { return fmt::format("'{}'", shorten(text, 70)); }

std::string with_commas(double count) {
  std::string digits = fmt::format("{:.0f}", count);
  for (auto position = std::ssize(digits) - 3; position > 0; position -= 3) {
    digits.insert(position, 1, ',');
  }
  return digits;
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string wrap(std::string_view text, std::size_t most_lines, std::string_view indent) {
  const std::size_t width = screen_width - indent.size();
  const std::string shown = printable(text);
  std::string lines;
  for (std::string_view rest = shown; !rest.empty(); --most_lines) {
    const std::size_t fitting = fitting_bytes(rest, width);
    const std::size_t end =
        fitting == rest.size() || most_lines == 1 ? rest.size() : line_break(rest, fitting);
    lines += fmt::format("{}{}\n", indent, shorten(rest.substr(0, end), width));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', end), rest.size()));
  }
  return lines;
}

std::string align_columns(const std::vector<std::vector<std::string>>& rows,
                          std::string_view alignment, std::size_t width) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(printable(row[column])));
    }
  }
  std::string lines;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += fmt::format(fmt::runtime(alignment[column] == '<' ? "  {:<{}}" : "  {:>{}}"),
                          printable(row[column]), widths[column]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines += shorten(line, width) + "\n";
  }
  return lines;
}

}  // namespace primejump
