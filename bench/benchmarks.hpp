#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <primejump/primejump.hpp>

namespace primejump::bench {

/// Where the tables that the repository cannot hold are. main() sets it.
[[nodiscard]] std::filesystem::path& data_directory();

/// A table of configs/data.
[[nodiscard]] Table shipped_table(const std::string& name);

/// Distinct graphs that are not decomposable, drawn uniformly, and the same on every call.
[[nodiscard]] std::vector<Model> non_decomposable_models(int variable_count);

}  // namespace primejump::bench
