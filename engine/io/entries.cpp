#include "io/entries.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "io/settings.hpp"

namespace primejump {

Entries::Entries(const Field& map, const std::vector<std::string>& keys, std::string_view example)
    : fields_(map.map(example)) {
  for (const Field& field : fields_) {
    if (std::ranges::count(keys, field.name()) == 0) {
      field.fail("unknown key. " + suggestion(field.name(), keys));
    }
  }
}

std::optional<Field> Entries::find(std::string_view key) const {
  const auto found = std::ranges::find(fields_, key, &Field::name);
  if (found == fields_.end() || found->is(YamlValue::Kind::null)) {
    return std::nullopt;
  }
  return *found;
}

void Entries::refuse_together(std::string_view key, const std::vector<std::string>& others) const {
  for (const std::string& other : others) {
    if (const auto field = find(other); field && find(key)) {
      field->fail(fmt::format("this cannot go with '{}'. Keep one of them.", key));
    }
  }
}

std::vector<Field> one_or_many(const Field& field) {
  return field.is(YamlValue::Kind::list) ? field.list("") : std::vector{field};
}

std::filesystem::path path_in(const Field& field) {
  // Read as data.file is, so that every path follows one set of rules.
  Config config;
  const std::vector<Setting> settings = settings_of(config);
  std::ranges::find(settings, "data.file", &Setting::key)->read(field);
  return config.data_file;
}

std::filesystem::path existing_file(const Field& field) {
  std::filesystem::path file = path_in(field);
  if (std::error_code error; !std::filesystem::exists(file, error) && !error) {
    field.fail(fmt::format("there is no file '{}'. Check the path{}.", file.string(),
                           field.file().empty() ? "" : ", which starts at this config's folder"));
  }
  return file;
}

}  // namespace primejump
