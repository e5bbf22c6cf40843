#pragma once

#include <filesystem>
#include <string>

#include <primejump/io/config.hpp>

namespace primejump {

/// Where the results of one analysis go. A manifest of checksums tells primejump's files from the
/// user's, which are never replaced.
class OutputDirectory {
 public:
  enum class Overwrite { same_analysis, any_analysis };

  struct Saved {
    /// Where the results now are.
    std::filesystem::path directory;
    /// Why that is not the directory that was asked for. Otherwise empty.
    std::string reason{};
  };

  /// Creates the config's output directory, and throws InputError unless the results could be
  /// saved there. Construct it before the search. It keeps a reference to the table.
  OutputDirectory(const Config& config, const Table& table, Overwrite overwrite);

  /// Replaces each file atomically. A search is too dear to throw away, so its results go to a
  /// new subdirectory if something that must be kept is in their way: a file that appeared
  /// meanwhile, or finished results when these were interrupted. Throws std::system_error.
  [[nodiscard]] Saved save(const Result& result) const;

 private:
  const Table& table_;
  std::filesystem::path directory_;
  std::string resolved_config_;
  std::string fingerprint_;
  Overwrite overwrite_;
};

}  // namespace primejump
