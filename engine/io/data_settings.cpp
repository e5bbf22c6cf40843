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

// A list of patterns, or just one.
Setting structural_zeros(const char* key, std::vector<NamedCell>& cells) {
  const auto read_cells = [&cells](const Field& field) {
    cells.clear();
    if (field.is(Kind::map) && !field.is_empty()) {
      read(field, cells.emplace_back());
      return;
    }
    for (const Field& item : field.list("[{Class: Crew, Age: Child}]")) {
      read(item, cells.emplace_back());
    }
  };
  return {.key = key, .read = read_cells, .write = [&cells] { return write(cells); }};
}

Setting unobserved(const char* key, std::optional<NamedCell>& cell) {
  const auto read_cell = [&cell](const Field& field) {
    NamedCell entries = field.is_empty() ? NamedCell{} : cell.value_or(NamedCell{});
    read(field, entries);
    cell = entries.empty() ? std::nullopt : std::optional(entries);
  };
  return {
      .key = key, .read = read_cell, .write = [&cell] { return write(cell); }, .has_entries = true};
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
      structural_zeros("data.structural_zeros", config.data.structural_zeros),
      unobserved("data.unobserved", config.data.unobserved),
  };
}

}  // namespace primejump
