#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump::cli {

/// The names in an option's values. A value is split at its commas, unless it is itself a name.
inline std::vector<std::string> split_names(const std::vector<std::string>& values,
                                            const Table& table) {
  std::vector<std::string> names;
  for (const std::string& value : values) {
    if (std::ranges::count(table.variables(), value, &Variable::name) > 0) {
      names.push_back(value);
      continue;
    }
    std::istringstream list(value);
    for (std::string name; std::getline(list >> std::ws, name, ',');) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace primejump::cli
