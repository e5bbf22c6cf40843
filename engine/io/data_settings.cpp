#include "io/setting_kinds.hpp"

namespace primejump {
namespace {

using Kind = YamlValue::Kind;

// A list for all variables, a list per variable, or a list that holds both.
Setting missing_codes(const char* key, ReadOptions& data) {
  const auto read_codes = [&data](const Field& field) {
    if (field.is(Kind::map)) {
      read(field, data.missing_codes_by_variable);
      return;
    }
    data.missing_codes.clear();
    for (const Field& item : field.list(R"(["", NA, -99])")) {
      if (item.is(Kind::map)) {
        read(item, data.missing_codes_by_variable);
      } else {
        data.missing_codes.push_back(item.text());
      }
    }
  };
  const auto write_codes = [&data] {
    Texts items = write_each(data.missing_codes);
    if (!data.missing_codes_by_variable.empty()) {
      items.push_back(write(data.missing_codes_by_variable));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  };
  return {.key = key, .read = read_codes, .write = write_codes, .has_entries = true};
}

// A key that is accepted only where it asks for nothing.
Setting unsupported(const char* key) {
  return {.key = key, .read = [](const Field& field) {
            if (!field.is_empty() && !field.is_false()) {
              field.fail("this setting is not supported in this version. Remove it.");
            }
          }};
}

}  // namespace

std::vector<Setting> data_settings(Config& config) {
  return {
      text("data.file", config.data_file),
      text("data.separator", config.data.separator),
      text("data.encoding", config.data.encoding),
      text("data.count", config.data.count),
      plain("data.variables", config.data.variables),
      plain("data.levels", config.data.levels),
      missing_codes("data.missing_codes", config.data),
      choice("data.missing", config.data.missing),
      unsupported("data.structural_zeros"),
      unsupported("data.unobserved"),
  };
}

}  // namespace primejump
