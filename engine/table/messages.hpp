#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text.hpp"

namespace primejump {

/// Throws an InputError that says "<file>: <problem>".
[[noreturn]] void stop(const std::string& file, const std::string& problem);
/// Throws an InputError that says "<file>, line <line>: <problem>".
[[noreturn]] void stop(const std::string& file, std::size_t line, const std::string& problem);

/// Gathers any number of items, to be written as "a, b and c" or "a, b, ... and 7 more".
class ShortList {
 public:
  void add(std::string item);
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string text() const;
  /// "line 3" or "lines 3 and 4".
  [[nodiscard]] std::string text(std::string_view noun) const;

 private:
  std::vector<std::string> shown_;
  std::size_t size_ = 0;
};

}  // namespace primejump
