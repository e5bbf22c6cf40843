#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <primejump/io/config.hpp>

#include "io/field.hpp"

namespace primejump {

/// Throws InputError, with the file and the line.
[[nodiscard]] YamlValue read_yaml_file(const std::filesystem::path& file);

/// load_config, with maps of settings from another file. They apply in turn, after the input and
/// before the overrides.
[[nodiscard]] Config load_layered_config(const std::filesystem::path& input,
                                         std::span<const Field> layers,
                                         std::span<const std::string> overrides);

/// load_config, with overrides that are already values, each under its dotted key. The input may be
/// empty, and need not name a table.
[[nodiscard]] Config load_config_with(const std::filesystem::path& input,
                                      std::span<const YamlValue> overrides);

}  // namespace primejump
