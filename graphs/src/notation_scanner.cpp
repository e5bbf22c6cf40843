#include "notation_scanner.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <primejump/error.hpp>

namespace primejump {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view quotes = "\"'`";
// A backslash and a letter of the first list stand for the character below it.
constexpr std::string_view escape_letters = "nrt\\\"'`";
constexpr std::string_view escape_meanings = "\n\r\t\\\"'`";

bool is_among(char character, std::string_view list) {
  return list.find(character) != std::string_view::npos;
}

bool is_control(char character) {
  return static_cast<unsigned char>(character) < ' ' || character == '\x7f';
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U; }

// Escapes control characters, and those listed.
std::string escape(std::string_view text, std::string_view listed) {
  std::string result;
  for (const char character : text) {
    if (!is_control(character) && !is_among(character, listed)) {
      result += character;
    } else if (is_among(character, escape_meanings)) {
      result += {'\\', escape_letters[escape_meanings.find(character)]};
    } else {
      result += fmt::format("\\x{:02x}", static_cast<int>(character));
    }
  }
  return result;
}

}  // namespace

std::string spell_name(std::string_view name, std::string_view symbols) {
  const bool can_be_bare = !name.empty() && name.front() != ' ' && name.back() != ' ' &&
                           !is_among(name.front(), quotes) &&
                           name.find_first_of(symbols) == std::string_view::npos &&
                           std::ranges::none_of(name, is_control);
  return can_be_bare ? std::string(name) : fmt::format("\"{}\"", escape(name, "\\\""));
}

std::string excerpt(std::string_view text, std::size_t around) {
  constexpr std::size_t length = 100;
  const auto whole_character = [&](std::size_t position) {
    while (position < text.size() && !starts_character(text[position])) {
      ++position;
    }
    return position;
  };
  const std::size_t start =
      text.size() > length && around > length / 2 ? whole_character(around - (length / 2)) : 0;
  const std::size_t end = whole_character(start + length);
  return fmt::format("{}{}{}", start > 0 ? "..." : "", escape(text.substr(start, end - start), ""),
                     end < text.size() ? "..." : "");
}

bool NotationScanner::at_quote() const { return !at_end() && is_among(text_[position_], quotes); }

bool NotationScanner::accept(char symbol) {
  if (!at(symbol)) {
    return false;
  }
  advance(1);
  return true;
}

std::string NotationScanner::read_name(std::string_view symbols) {
  if (at_quote()) {
    return read_quoted();
  }
  const std::string_view padded = rest().substr(0, rest().find_first_of(symbols));
  advance(padded.size());
  return std::string(padded.substr(0, padded.find_last_not_of(spaces) + 1));
}

void NotationScanner::fail(std::size_t position, std::string_view problem) const {
  const auto characters = std::ranges::count_if(text_.substr(0, position), starts_character);
  const std::string place =
      position < text_.size() ? fmt::format("character {}", characters + 1) : "the end";
  throw InputError(fmt::format("model '{}', at {}: {}", excerpt(text_, position), place, problem));
}

void NotationScanner::advance(std::size_t count) {
  position_ = std::min(text_.find_first_not_of(spaces, position_ + count), text_.size());
}

std::string NotationScanner::read_quoted() {
  const std::size_t start = position_++;
  std::string name;
  while (!accept(text_[start])) {
    if (at_end()) {
      fail(start, fmt::format("the quote is not closed. End the name with {}.", text_[start]));
    }
    name += at('\\') ? read_escape() : text_[position_++];
  }
  return name;
}

char NotationScanner::read_escape() {
  const std::string_view code = rest().substr(1, 3);
  if (!code.empty() && is_among(code.front(), escape_letters)) {
    position_ += 2;
    return escape_meanings[escape_letters.find(code.front())];
  }
  unsigned char byte = 0;
  const char* const end = code.data() + code.size();
  if (code.size() < 3 || code.front() != 'x' ||
      std::from_chars(&code[1], end, byte, 16).ptr != end) {
    fail(position_, R"(unknown escape. Write a backslash in a quoted name as \\.)");
  }
  position_ += 4;
  return static_cast<char>(byte);
}

}  // namespace primejump
