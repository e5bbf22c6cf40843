#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "table/text_file.hpp"

namespace primejump {

/// Where a file's table starts and how its fields are separated.
struct Layout {
  char separator = ',';
  std::size_t header_line = 1;
  /// R's write.table gives the column of row names no field in the header.
  bool header_skips_row_names = false;
};

/// Judges from the first lines. A `separator` that is given is used, and so is a "sep=;" line.
[[nodiscard]] Layout recognise_layout(const TextFile& file, std::optional<char> separator);

/// Such as "comma-separated".
[[nodiscard]] std::string describe_separator(char separator);

}  // namespace primejump
