#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/field.hpp"

namespace primejump {

/// A map with a fixed set of keys. Everything here throws InputError, as Field does.
class Entries {
 public:
  /// Refuses any other key, and suggests the nearest.
  Entries(const Field& map, const std::vector<std::string>& keys, std::string_view example);

  /// Nothing if the key is absent or null.
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  /// Refuses each of the `others` if `key` is given.
  void refuse_together(std::string_view key, const std::vector<std::string>& others) const;

 private:
  std::vector<Field> fields_;
};

/// The items of a list, or else the value itself.
[[nodiscard]] std::vector<Field> one_or_many(const Field& field);

/// The path that a value names, starting from the folder of its config.
[[nodiscard]] std::filesystem::path path_in(const Field& field);
/// The same, if there is such a file.
[[nodiscard]] std::filesystem::path existing_file(const Field& field);

}  // namespace primejump
