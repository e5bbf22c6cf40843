#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace primejump::cli {

enum class ExitStatus { success = 0, failure = 1, bad_input = 2, interrupted = 130 };

struct Arguments {
  std::string input;
  std::vector<std::string> overrides;
  std::optional<int> threads;
  bool quiet = false;
  bool json = false;
  std::string out;
  bool overwrite = false;
  bool resume = false;
  std::vector<std::string> models;
  /// The flags of simulate, by their key.
  std::map<std::string, std::string> simulation;
};

ExitStatus run(const Arguments& arguments);
ExitStatus inspect(const Arguments& arguments);
ExitStatus score(const Arguments& arguments);
ExitStatus simulate(const Arguments& arguments);
ExitStatus bench(const Arguments& arguments);

/// Writes "<kind>: <message>" to standard error, safely whatever the message quotes.
void tell(std::string_view kind, const std::string& message);

}  // namespace primejump::cli
