#pragma once

#include <string>

#include <primejump/io/config.hpp>
#include <primejump/io/output_files.hpp>
#include <primejump/prior/describe_prior.hpp>

namespace primejump {

/// For a terminal.
[[nodiscard]] std::string describe(const Table& table, const PriorDescription& description);
[[nodiscard]] std::string to_json(const Table& table, const PriorDescription& description);

/// Saves prior.json, the prior table as prior.csv, and a config.yaml that searches with it, in the
/// config's output directory. A table that is even or very large has no file. Throws InputError.
[[nodiscard]] OutputFiles::Saved save(const PriorDescription& description, Config config,
                                      const Table& table, OutputFiles::Overwrite overwrite);

}  // namespace primejump
