#include <primejump/io/config.hpp>

#include <algorithm>
#include <deque>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "io/config_layers.hpp"
#include "io/files.hpp"
#include "io/settings.hpp"
#include "text.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Kind = YamlValue::Kind;

std::string section_of(const std::string& key) { return key.substr(0, key.find('.')); }
std::string name_in_section(const std::string& key) { return key.substr(key.find('.') + 1); }
bool lies_below(std::string_view key, const std::string& parent) {
  return key.starts_with(parent + ".");
}

// Collects what the file and the overrides give for each setting, and only then reads it, so that
// an override can stand in for a value that would be refused.
class ConfigLoader {
 public:
  explicit ConfigLoader(Config& config) : config_(config), settings_(settings_of(config)) {}

  void add_input(const fs::path& file) {
    const std::string extension = lower_case(file.extension().string());
    if (extension != ".yaml" && extension != ".yml") {
      config_.data_file = file;
      return;
    }
    config_.output_directory = file.parent_path() / config_.output_directory;
    file_ = file.string();
    values_.push_back(read_yaml_file(file));
    for (const Field& field : Field(values_.back(), "", file_).map("data: {file: table.csv}")) {
      add(field);
    }
  }

  // Unlike a repeat within one layer, a key of an earlier layer may be given again.
  void add_layer(const Field& layer) {
    auto earlier = std::exchange(given_, {});
    for (const Field& field : layer.map("search.space: decomposable")) {
      add(field.as_root());
    }
    given_.merge(earlier);
  }

  void add_override(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string key = trim(assignment.substr(0, equals));
    if (equals == std::string::npos || key.empty()) {
      throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as search.seed=2.",
                                   in_quotes(assignment)));
    }
    try {
      add_override(key, parse_override(key, assignment.substr(equals + 1)));
    } catch (const YamlError& error) {
      throw InputError(fmt::format("--set {}: {}", key, error.what()));
    }
  }

  void add_override(const std::string& key, YamlValue value) {
    values_.push_back(std::move(value));
    if (const Setting* const parent = find_parent(key)) {
      // The rest of the key names one entry, and may have dots of its own, as variables do.
      values_.back().key = key.substr(parent->key.size() + 1);
      values_.push_back({.kind = Kind::map, .items = {values_.back()}});
      std::vector<Field>& given = given_[parent->key];
      if (!parent->has_entries) {
        given.clear();
      }
      given.emplace_back(values_.back(), parent->key, "");
    } else {
      add(Field(values_.back(), key, ""));
    }
  }

  void read() {
    for (const Setting& setting : settings_) {
      for (const Field& field : given_[setting.key]) {
        note_origins(field);
        try {
          setting.read(field);
        } catch (const SettingError& error) {
          throw config_.locate(error);
        }
      }
    }
  }

 private:
  [[nodiscard]] const Setting* find(const std::string& key) const {
    const auto found = std::ranges::find(settings_, key, &Setting::key);
    return found == settings_.end() ? nullptr : &*found;
  }

  [[nodiscard]] const Setting* find_parent(const std::string& key) const {
    const auto found = std::ranges::find_if(
        settings_, [&](const Setting& setting) { return lies_below(key, setting.key); });
    return found == settings_.end() ? nullptr : &*found;
  }

  // As YAML, `[a,b][b,c]` is an error and `run #2` is "run", so free text is taken as it stands.
  [[nodiscard]] YamlValue parse_override(const std::string& key, const std::string& value) const {
    const Setting* const setting = find(key);
    const bool is_yaml = setting == nullptr || !setting->is_text || value.empty() ||
                         value == "null" || value == "~" || value.find_first_of("\"'") == 0;
    return is_yaml ? parse_yaml(value) : YamlValue{.kind = Kind::scalar, .text = value};
  }

  void add(const Field& field) {
    if (find(field.key()) != nullptr) {
      std::vector<Field>& given = given_[field.key()];
      if (!given.empty() && !field.file().empty()) {
        field.fail("this key is given twice, with and without a dot. Keep one of them.");
      }
      given = {field};
      return;
    }
    const auto member = std::ranges::find_if(
        settings_, [&](const Setting& setting) { return section_of(setting.key) == field.key(); });
    if (member == settings_.end()) {
      field.fail("unknown key. " + suggest_key(field.key()));
    }
    for (const Field& entry : field.map(name_in_section(member->key) + ": ...")) {
      add(entry);
    }
  }

  [[nodiscard]] std::string suggest_key(const std::string& key) const {
    if (const Setting* const parent = find_parent(key)) {
      return fmt::format("Write it on a line of its own, indented below '{}'.", parent->key);
    }
    std::vector<std::string> sections;
    std::vector<std::string> siblings;
    for (const Setting& setting : settings_) {
      if (section_of(setting.key) == section_of(key)) {
        siblings.push_back(name_in_section(setting.key));
      }
      if (sections.empty() || sections.back() != section_of(setting.key)) {
        sections.push_back(section_of(setting.key));
      }
    }
    const auto misplaced =
        std::ranges::find(settings_, name_in_section(key),
                          [](const Setting& one) { return name_in_section(one.key); });
    if (misplaced != settings_.end()) {
      return fmt::format("Did you mean '{}'?", misplaced->key);
    }
    return siblings.empty() ? suggestion(section_of(key), sections)
                            : suggestion(name_in_section(key), siblings);
  }

  void note_origins(const Field& field) {
    config_.origins[field.key()] = field.origin();
    if (field.is(Kind::map)) {
      for (const Field& entry : field.map("")) {
        config_.origins[entry.key()] = entry.origin();
      }
    }
  }

  Config& config_;
  std::vector<Setting> settings_;
  // Fields refer to the name and the values.
  std::string file_;
  std::deque<YamlValue> values_;
  std::map<std::string, std::vector<Field>> given_;
};

}  // namespace

InputError Config::locate(const SettingError& error) const {
  // A key sorts after its parents, so the last match is the closest.
  std::string origin;
  for (const auto& [key, place] : origins) {
    if (key == error.key() || lies_below(error.key(), key)) {
      origin = place + " ";
    }
  }
  return InputError{origin + error.what()};
}

YamlValue read_yaml_file(const fs::path& file) {
  try {
    return parse_yaml(read_file(file, largest_yaml_bytes + 1));
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot read the config ({}). Check the path.", file.string(),
                                 error.code().message()));
  } catch (const YamlError& error) {
    throw InputError(fmt::format("{}:{}: {}", file.string(), error.line(), error.what()));
  }
}

Config load_config(const fs::path& input, std::span<const std::string> overrides) {
  return load_layered_config(input, {}, overrides);
}

Config load_layered_config(const fs::path& input, std::span<const Field> layers,
                           std::span<const std::string> overrides) {
  Config config;
  ConfigLoader loader(config);
  loader.add_input(input);
  for (const Field& layer : layers) {
    loader.add_layer(layer);
  }
  for (const std::string& assignment : overrides) {
    loader.add_override(assignment);
  }
  loader.read();
  if (config.data_file.empty()) {
    throw InputError(fmt::format(
        "{}: data.file: no table is named. Add a line such as 'data: {{file: table.csv}}'.",
        input.string()));
  }
  return config;
}

Config load_config_with(const fs::path& input, std::span<const YamlValue> overrides) {
  Config config;
  ConfigLoader loader(config);
  loader.add_input(input);
  for (const YamlValue& value : overrides) {
    loader.add_override(value.key, value);
  }
  loader.read();
  return config;
}

std::string to_yaml(const Config& config) {
  if (!config.search.moves.empty()) {
    throw SettingError("moves", "a function cannot be written to a config.");
  }
  Config copy = config;
  std::string yaml;
  std::string section;
  for (const Setting& setting : settings_of(copy)) {
    if (section != section_of(setting.key)) {
      section = section_of(setting.key);
      yaml += section + ":\n";
    }
    yaml += fmt::format("  {}: {}\n", name_in_section(setting.key), setting.write());
  }
  return yaml;
}

}  // namespace primejump
