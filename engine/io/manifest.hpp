#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace primejump {

/// Sixteen hexadecimal digits.
[[nodiscard]] std::string checksum(std::string_view bytes);

/// The record, kept in an output directory, of the files that primejump wrote there.
class Manifest {
 public:
  static constexpr std::string_view file_name = ".primejump-manifest";

  struct Entry {
    std::string name;
    std::string checksum;
    /// The fingerprint of the data and settings.
    std::string analysis;
    bool interrupted = false;

    bool operator==(const Entry&) const = default;
  };

  /// Reads the directory's manifest, if it has one, and keeps the entries whose files are still
  /// as they were written. Throws InputError if some other file has the manifest's name.
  explicit Manifest(const std::filesystem::path& directory);

  /// A file can have several entries, if several runs wrote the same bytes.
  [[nodiscard]] std::vector<Entry> entries_for(std::string_view name) const;
  void add(const Entry& entry);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace primejump
