#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace primejump {

inline constexpr std::size_t max_file_bytes = 2'000'000'000;

struct TextFile {
  /// The path, as messages give it.
  std::string name;
  /// Valid UTF-8, without a byte-order mark.
  std::string text;
};

/// Throws InputError if the file cannot be read or is not text in that encoding.
[[nodiscard]] TextFile read_text_file(const std::filesystem::path& path,
                                      const std::string& encoding);

}  // namespace primejump
