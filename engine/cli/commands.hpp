#pragma once

#include <map>
#include <optional>
#include <string>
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
  std::vector<std::string> models;
  /// What was given for each of the command's own options, by its name.
  std::map<std::string, std::vector<std::string>> options;

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
  [[nodiscard]] std::vector<std::string> values(const std::string& option) const {
    return has(option) ? options.at(option) : std::vector<std::string>();
  }
};

struct Option {
  enum class Use { optional, required, repeatable };

  std::string name;
  /// Empty for a flag.
  std::string value_name;
  /// Empty hides it.
  std::string help;
  Use use = Use::optional;
};

/// Every command takes --set, --threads and --quiet. An empty text leaves its argument out.
struct Command {
  std::string name;
  std::string description;
  std::string input = "A config (.yaml or .yml), or a data file";
  std::string set_help = "Change a setting; repeatable";
  /// Empty accepts the option, and hides it.
  std::string threads_help = "Use N threads (default, or 0: every core)";
  std::string model_help{};
  bool needs_model = false;
  /// Where --out points by default.
  std::string usual_output{};
  bool has_json = false;
  std::vector<Option> options{};
  std::string footer{};
  ExitStatus (*action)(const Arguments&) = nullptr;
};

[[nodiscard]] Command run_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command score_command();
[[nodiscard]] Command fit_command();
[[nodiscard]] Command predict_command();
[[nodiscard]] Command impute_command();
[[nodiscard]] Command prior_command();
[[nodiscard]] Command conditional_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command bench_command();

}  // namespace primejump::cli
