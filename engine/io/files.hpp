#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

namespace primejump {

// All of these throw std::system_error.

[[nodiscard]] std::string read_file(
    const std::filesystem::path& file,
    std::size_t most_bytes = std::numeric_limits<std::size_t>::max());

/// An absolute path that keeps the file's own name, which results give, even if it is a link.
[[nodiscard]] std::filesystem::path anchored(const std::filesystem::path& file);

/// A file's new contents, safely on disk beside it until commit() renames them into place.
class PendingFile {
 public:
  PendingFile(std::filesystem::path file, std::string_view contents);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void commit() const;

 private:
  std::filesystem::path file_;
  std::filesystem::path temporary_;
};

/// Keeps other runs from saving into a directory, on file systems that have locks.
class DirectoryLock {
 public:
  explicit DirectoryLock(const std::filesystem::path& directory);
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock();

 private:
  int descriptor_;
};

}  // namespace primejump
