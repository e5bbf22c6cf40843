#include "table/messages.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "table/words.hpp"

namespace primejump {
namespace {

std::string_view plural_ending(std::size_t count) { return count == 1 ? "" : "s"; }

}  // namespace

void stop(const std::string& file, const std::string& problem) {
  throw InputError(fmt::format("{}: {}", file.empty() ? "table" : file, problem));
}

void stop(const std::string& file, std::size_t line, const std::string& problem) {
  stop(fmt::format("{}, line {}", file, line), problem);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t end = std::min(text.size(), longest);
  while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) {
    ++end;  // Never cut a character in two.
  }
  std::string shown = tidy(text.substr(0, end));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, '?');
  return fmt::format("'{}{}'", shown, end < text.size() ? "..." : "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, plural_ending(count));
}

void ShortList::add(std::string item) {
  constexpr std::size_t most_shown = 8;
  if (++size_ <= most_shown) {
    shown_.push_back(std::move(item));
  }
}

std::string ShortList::text() const {
  std::string result;
  for (std::size_t index = 0; index < shown_.size(); ++index) {
    if (index > 0) {
      result += index + 1 == size_ ? " and " : ", ";
    }
    result += shown_[index];
  }
  if (size_ > shown_.size()) {
    result += fmt::format(" and {} more", size_ - shown_.size());
  }
  return result;
}

std::string ShortList::text(std::string_view noun) const {
  return fmt::format("{}{} {}", noun, plural_ending(size_), text());
}

}  // namespace primejump
