#pragma once

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump::cli {

/// The names in an option's values. A value is split at its commas, unless it is itself a name or
/// they are in quotes.
inline std::vector<std::string> split_names(const std::vector<std::string>& values,
                                            const Table& table) {
  std::vector<std::string> names;
  for (const std::string& value : values) {
    if (std::ranges::count(table.variables(), value, &Variable::name) > 0) {
      names.push_back(value);
      continue;
    }
    std::istringstream list(value);
    for (std::string name; (list >> std::ws).good();) {
      if (const auto first = static_cast<char>(list.peek()); first == '"' || first == '\'') {
        list >> std::quoted(name, first) >> std::ws;
        list.ignore(list.peek() == ',' ? 1 : 0);
      } else {
        std::getline(list, name, ',');
      }
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace primejump::cli
