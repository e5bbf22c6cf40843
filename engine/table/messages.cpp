#include "table/messages.hpp"

#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

namespace primejump {

void stop(const std::string& file, const std::string& problem) {
  throw InputError(fmt::format("{}: {}", file.empty() ? "table" : file, problem));
}

void stop(const std::string& file, std::size_t line, const std::string& problem) {
  // Columns in memory have no line of names.
  stop(line == 0 ? file : fmt::format("{}, line {}", file, line), problem);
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
  return fmt::format("{}{} {}", noun, size_ == 1 ? "" : "s", text());
}

}  // namespace primejump
