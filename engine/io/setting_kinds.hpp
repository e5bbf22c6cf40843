#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <fmt/format.h>

#include "io/names.hpp"
#include "io/settings.hpp"

// Each type of value has a read() and a write(), from which its settings are made.

namespace primejump {

using Texts = std::vector<std::string>;
using TextsByVariable = std::map<std::string, Texts>;

/// The index of the field's word.
[[nodiscard]] std::size_t choose(const Field& field, const Texts& words);

void read(const Field& field, std::string& text);
/// A separator.
void read(const Field& field, char& character);
void read(const Field& field, std::filesystem::path& path);
void read(const Field& field, Texts& texts);
void read(const Field& field, NamedTerms& terms);
void read(const Field& field, NamedCell& cell);
void read(const Field& field, TextsByVariable& lists);
void read(const Field& field, ModelPrior& prior);

[[nodiscard]] std::string write(const std::string& text);
[[nodiscard]] std::string write(char character);
[[nodiscard]] std::string write(const std::filesystem::path& path);
[[nodiscard]] std::string write(const NamedCell& cell);
[[nodiscard]] std::string write(const TextsByVariable& lists);
[[nodiscard]] std::string write(const ModelPrior& prior);

template <class Number>
requires std::is_arithmetic_v<Number>
void read(const Field& field, Number& number) {
  if constexpr (std::is_same_v<Number, bool>) {
    number = field.boolean();
  } else if constexpr (std::is_integral_v<Number>) {
    number = field.integer<Number>();
  } else {
    number = field.number();
  }
}
template <class Number>
requires std::is_arithmetic_v<Number> std::string write(Number number) {
  return fmt::to_string(number);
}

template <class Item>
Texts write_each(const std::vector<Item>& items);

template <class Item>
std::string write(const std::vector<Item>& items) {
  return fmt::format("[{}]", fmt::join(write_each(items), ", "));
}

template <class Item>
Texts write_each(const std::vector<Item>& items) {
  Texts written;
  written.reserve(items.size());
  for (const Item& item : items) {
    written.push_back(write(item));
  }
  return written;
}

template <class Value>
void read(const Field& field, std::optional<Value>& value) {
  value.reset();
  if (!field.is(YamlValue::Kind::null)) {
    read(field, value.emplace());
  }
}
template <class Value>
std::string write(const std::optional<Value>& value) {
  return value ? write(*value) : "null";
}

template <class Value>
Setting plain(const char* key, Value& value) {
  return {
      .key = key,
      .read = [&value](const Field& field) { read(field, value); },
      .write = [&value] { return write(value); },
      .has_entries = std::is_same_v<Value, TextsByVariable> || std::is_same_v<Value, NamedCell>};
}

template <class Value>
Setting text(const char* key, Value& value) {
  Setting setting = plain(key, value);
  setting.is_text = true;
  return setting;
}

template <class Enumeration>
Setting choice(const char* key, Enumeration& value) {
  const Texts words(names_of<Enumeration>.begin(), names_of<Enumeration>.end());
  return {
      .key = key,
      .read = [&value, words](
                  const Field& field) { value = static_cast<Enumeration>(choose(field, words)); },
      .write = [&value] { return std::string(name_of(value)); }};
}

}  // namespace primejump
