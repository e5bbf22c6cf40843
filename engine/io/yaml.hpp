#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace primejump {

inline constexpr std::size_t largest_yaml_bytes = std::size_t{4} << 20U;

/// A YAML value whose scalars are still text: only the setting knows what `no` or `010` means.
struct YamlValue {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text{};
  /// The items of a list, or the values of a map.
  std::vector<YamlValue> items{};
  /// Its key, inside a map.
  std::string key{};
  /// From 1. Inside a map, the line of its key.
  int line = 1;
  /// A scalar from R, which cannot tell one from a list of one.
  bool may_be_list = false;
};

class YamlError : public std::runtime_error {
 public:
  YamlError(int line, const std::string& problem) : std::runtime_error(problem), line_(line) {}

  [[nodiscard]] int line() const { return line_; }

 private:
  int line_;
};

/// Throws YamlError, also for much that yaml-cpp lets through: repeated keys, further documents,
/// an unclosed quote, and aliases that multiply.
[[nodiscard]] YamlValue parse_yaml(const std::string& text);

/// A scalar that reads back as exactly this text.
[[nodiscard]] std::string quote_yaml(const std::string& text);

}  // namespace primejump
