#pragma once

#include <string>

#include <primejump/io/config.hpp>
#include <primejump/io/output_files.hpp>

namespace primejump {

/// The same for the same table and settings, wherever the files are and however they were read.
[[nodiscard]] std::string analysis_fingerprint(const Config& config, const Table& table);

/// Where the results of one analysis go.
class OutputDirectory {
 public:
  using Overwrite = OutputFiles::Overwrite;
  using Saved = OutputFiles::Saved;

  /// Creates the config's output directory, and throws InputError unless the results could be
  /// saved there. Construct it before the search. It keeps a reference to the table.
  OutputDirectory(const Config& config, const Table& table, Overwrite overwrite);

  /// See OutputFiles::save.
  [[nodiscard]] Saved save(const Result& result) const;

 private:
  Config config_;
  const Table& table_;
  std::string resolved_config_;
  bool has_population_;
  OutputFiles files_;
};

}  // namespace primejump
