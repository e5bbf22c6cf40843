#pragma once

#include <functional>
#include <string>
#include <vector>

#include <primejump/io/config.hpp>

#include "io/field.hpp"

namespace primejump {

/// One key of the config, bound to its member of a Config.
struct Setting {
  /// "section.name"
  std::string key;
  std::function<void(const Field&)> read;
  /// The value as YAML on one line.
  std::function<std::string()> write;
  /// Whether the value is free text, which `--set` takes without quotes whatever it contains.
  bool is_text = false;
  /// Whether it has an entry per variable, so that `--set data.levels.Age=...` keeps the others.
  bool has_entries = false;
};

/// The schema: every key, section by section.
[[nodiscard]] std::vector<Setting> settings_of(Config& config);

[[nodiscard]] std::vector<Setting> data_settings(Config& config);
[[nodiscard]] std::vector<Setting> prior_settings(Config& config);
[[nodiscard]] std::vector<Setting> population_settings(Config& config);
[[nodiscard]] std::vector<Setting> parameter_settings(Config& config);
[[nodiscard]] std::vector<Setting> conditional_settings(Config& config);

}  // namespace primejump
