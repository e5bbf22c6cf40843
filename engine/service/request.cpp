#include "service/request.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "io/config_layers.hpp"
#include "io/settings.hpp"
#include "text.hpp"

namespace primejump::service {
namespace {

using Kind = YamlValue::Kind;

bool is_true(const Value& value) { return value.as<bool>() != nullptr && *value.as<bool>(); }

YamlValue to_yaml_value(const Value& value) {
  YamlValue yaml{.kind = Kind::list};
  if (const auto* map = value.as<Map>()) {
    yaml.kind = Kind::map;
    for (std::size_t index = 0; index < map->keys.size(); ++index) {
      yaml.items.emplace_back(to_yaml_value(map->values[index])).key = map->keys[index];
    }
  } else if (const auto* list = value.as<List>()) {
    yaml.items.resize(list->size());
    std::ranges::transform(*list, yaml.items.begin(), to_yaml_value);
  } else if (const auto* texts = value.as<Texts>(); texts != nullptr && texts->size() != 1) {
    yaml.items.resize(texts->size());
    std::ranges::transform(*texts, yaml.items.begin(), to_yaml_value);
  } else {
    yaml.kind = value.is_null() ? Kind::null : Kind::scalar;
    yaml.text = text_of(value);
    yaml.may_be_list = texts != nullptr;
  }
  return yaml;
}

// A section, or a name with a dot, stands for itself.
std::string full_key(const std::string& name) {
  Config config;
  Texts matches;
  Texts names;
  for (const Setting& setting : settings_of(config)) {
    const std::size_t dot = setting.key.find('.');
    if (name == setting.key.substr(0, dot) || name.find('.') != std::string::npos) {
      return name;
    }
    if (names.emplace_back(setting.key.substr(dot + 1)) == name) {
      matches.push_back(setting.key);
    }
  }
  if (matches.empty()) {
    throw SettingError(shorten(name, screen_width), "unknown key. " + suggestion(name, names));
  }
  if (matches.size() > 1) {
    throw SettingError(name, fmt::format("this could be '{}' or '{}'. Give the whole key.",
                                         matches[0], matches[1]));
  }
  return matches.front();
}

Column column_of(Map fields) {
  Column column{.name = text_of(fields.take("name")), .values = {}};
  if (Value numbers = fields.take("numbers"); !numbers.is_null()) {
    column.values = std::move(std::get<Numbers>(numbers).values);
  } else {
    column.values = Coded{.labels = texts_of(fields.take("labels")),
                          .codes = std::get<Codes>(fields.take("codes")),
                          .labels_are_levels = is_true(fields.take("labels_are_levels"))};
  }
  return column;
}

Config read_config(Map& request, const Source& data) {
  std::vector<YamlValue> overrides = to_yaml_value(request.take("settings")).items;
  for (YamlValue& setting : overrides) {
    setting.key = full_key(setting.key);
  }
  const std::filesystem::path config_file = text_of(request.take("config"));
  const auto* data_file = std::get_if<std::filesystem::path>(&data);
  const bool has_file = data_file != nullptr && !data_file->empty();
  Config config =
      load_config_with(config_file.empty() && has_file ? *data_file : config_file, overrides);
  if (data_file == nullptr || (has_file && !config_file.empty())) {
    if (!config_file.empty() && config.data_file == config_file) {
      throw SettingError("config",
                         fmt::format("'{}' is no config, whose name ends in .yaml or .yml.",
                                     config_file.string()));
    }
    config.data_file = has_file ? *data_file : "(data in memory)";
    config.origins.erase("data.file");
  }
  if (config.data_file.empty()) {
    throw SettingError("data.file", "no table is named. Give a data frame, or a file.");
  }
  if (const YamlValue seed = to_yaml_value(request.take("default_seed"));
      seed.kind != Kind::null && !config.origins.contains("search.seed")) {
    config.search.seed = Field(seed, "search.seed", "").integer<std::uint64_t>();
  }
  if (const YamlValue threads = to_yaml_value(request.take("threads"));
      threads.kind != Kind::null) {
    config.search.threads = Field(threads, "threads", "").integer<int>();
  }
  return config;
}

}  // namespace

std::string text_of(const Value& value) {
  if (const auto* text = value.as<std::string>()) {
    return *text;
  }
  const Texts texts = texts_of(value);
  if (texts.size() > 1) {
    throw InputError(fmt::format("expected one text, but found {}, from {} on.", texts.size(),
                                 in_quotes(texts.front())));
  }
  return texts.empty() ? "" : texts.front();
}

Texts texts_of(const Value& value) {
  if (const auto* list = value.as<List>()) {
    Texts texts(list->size());
    std::ranges::transform(*list, texts.begin(), text_of);
    return texts;
  }
  if (const auto* texts = value.as<Texts>()) {
    return *texts;
  }
  if (const auto* text = value.as<std::string>()) {
    return {*text};
  }
  if (!value.is_null()) {
    throw InputError("expected text, or a list of texts without keys.");
  }
  return {};
}

Source source_of(Value value) {
  auto* list = value.as<List>();
  if (list == nullptr) {
    return std::filesystem::path(text_of(value));
  }
  std::vector<Column> columns;
  columns.reserve(list->size());
  for (Value& column : *list) {
    columns.push_back(column_of(std::get<Map>(std::move(column))));
  }
  return columns;
}

Job open_job(Map request) {
  Source data = source_of(request.take("data"));
  Config config = read_config(request, data);
  std::optional<OutputFiles::Overwrite> saving;
  if (const auto origin = config.origins.find("output.directory");
      origin != config.origins.end() && origin->second == "--set") {
    saving = is_true(request.take("overwrite")) ? OutputFiles::Overwrite::any_analysis
                                                : OutputFiles::Overwrite::same_analysis;
  }
  const auto* columns = std::get_if<std::vector<Column>>(&data);
  if (columns == nullptr) {
    data = config.data_file;
    return {Analysis(std::move(config)), saving, std::move(data), std::move(request)};
  }
  Table table = config.locating_errors([&] { return make_table(*columns, config.data); });
  return {Analysis(std::move(config), std::move(table)), saving, std::move(data),
          std::move(request)};
}

}  // namespace primejump::service
