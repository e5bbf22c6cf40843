#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/yaml.hpp"

namespace primejump {

/// A value in a config, with its dotted key and its place. Each accessor throws an InputError
/// that gives all three, and the remedy.
class Field {
 public:
  /// Keeps references to the value and the file's name. Without a name, it came from `--set`.
  Field(const YamlValue& value, std::string key, std::string_view file)
      : value_(&value), key_(std::move(key)), file_(file) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  /// Its own key in the map that holds it.
  [[nodiscard]] const std::string& name() const { return value_->key; }
  /// The same entry, with the keys of the maps around it left out of its own.
  [[nodiscard]] Field as_root() const { return {*value_, name(), file_}; }
  [[nodiscard]] std::string_view file() const { return file_; }
  /// "survey.yaml:12:" or "--set".
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] bool is(YamlValue::Kind kind) const { return value_->kind == kind; }
  [[nodiscard]] bool may_be_list() const {
    return is(YamlValue::Kind::list) || value_->may_be_list;
  }
  /// Null, or a list or map without items.
  [[nodiscard]] bool is_empty() const;

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool boolean() const;
  /// Finite.
  [[nodiscard]] double number() const;
  /// Always decimal; `1e6` and `4.0` are whole.
  template <class Integer>
  [[nodiscard]] Integer integer() const;
  /// Null counts as an empty list or map. The example is shown if the value is something else.
  [[nodiscard]] std::vector<Field> list(std::string_view example) const;
  [[nodiscard]] std::vector<Field> map(std::string_view example) const;

  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails with "expected <what>, but found <the value>."
  [[noreturn]] void expected(std::string_view what) const;

 private:
  [[nodiscard]] bool is_false() const;
  [[nodiscard]] std::vector<Field> items(YamlValue::Kind kind, std::string_view what) const;

  const YamlValue* value_;
  std::string key_;
  std::string_view file_;
};

}  // namespace primejump
