#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <primejump/io/output_files.hpp>
#include <primejump/simulation/simulate.hpp>

namespace primejump {

/// A setting of a simulation: a flag on the command line, and a key in a benchmark's config.
struct SimulationKey {
  std::string name;
  std::string value_name;
  std::string help;
};

[[nodiscard]] const std::vector<SimulationKey>& simulation_keys();

/// Simulates from the text of each flag, by its key's name. `overrides` change how the table under
/// `like` is read, as in load_config. Throws InputError.
[[nodiscard]] Simulation simulate_from_flags(const std::map<std::string, std::string>& flags,
                                             std::span<const std::string> overrides = {});

/// Writes data.csv, config.yaml to search it with, and truth.json. Throws InputError if other
/// files are in the way, and std::system_error.
[[nodiscard]] OutputFiles::Saved save(const Simulation& simulation,
                                      const std::filesystem::path& directory,
                                      OutputFiles::Overwrite overwrite);

}  // namespace primejump
