#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace primejump {

/// A set of files in one directory. A manifest of checksums tells primejump's files from the
/// user's, which are never replaced.
class OutputFiles {
 public:
  enum class Overwrite { same_analysis, any_analysis };

  struct Saved {
    /// Where the results now are.
    std::filesystem::path directory;
    /// Why that is not the directory that was asked for. Otherwise empty.
    std::string reason{};
  };

  /// Creates the directory, and throws InputError unless the files could be saved there. The
  /// fingerprint is one word that stands for the data and settings behind them.
  OutputFiles(std::filesystem::path directory, std::vector<std::string> names,
              std::string fingerprint, Overwrite overwrite);

  /// Replaces each file atomically, in the order of the names. Results are too dear to throw away,
  /// so they go to a new subdirectory if something that must be kept is in their way: a file that
  /// appeared meanwhile, or finished results when these were interrupted. Throws std::system_error.
  [[nodiscard]] Saved save(std::span<const std::string> contents, bool interrupted) const;

 private:
  std::filesystem::path directory_;
  std::vector<std::string> names_;
  std::string fingerprint_;
  Overwrite overwrite_;
};

}  // namespace primejump
