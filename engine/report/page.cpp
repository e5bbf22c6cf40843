#include "report/page.hpp"

#include <cstddef>

namespace primejump {
namespace {

constexpr const char* page_text =
#include "page.inc"
    ;

}  // namespace

std::string page_with(std::string_view contents) {
  constexpr std::string_view marker = "{{contents}}";
  const std::string_view page = page_text;
  const std::size_t place = page.find(marker);
  std::string html(page.substr(0, place));
  html.reserve(page.size() + contents.size());
  // Only "<" can end a script element or open a comment in one, and JSON has it only in strings.
  for (const char character : contents) {
    if (character == '<') {
      html += "\\u003c";
    } else {
      html += character;
    }
  }
  html += page.substr(place + marker.size());
  return html;
}

}  // namespace primejump
