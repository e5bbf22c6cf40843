#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>

namespace primejump {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void fail(int error, std::string_view action, const fs::path& file) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot {} '{}'", action, file.string()));
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t most_bytes) {
  constexpr std::size_t block = 65536;
  const Stream stream(std::fopen(file.c_str(), "rb"));
  std::string contents;
  while (stream && std::ferror(stream.get()) == 0) {
    const std::size_t size = contents.size();
    if (size == most_bytes || std::feof(stream.get()) != 0) {
      return contents;
    }
    contents.resize(size + std::min(block, most_bytes - size));
    contents.resize(size + std::fread(&contents[size], 1, contents.size() - size, stream.get()));
  }
  fail(errno, "read", file);
}

std::filesystem::path anchored(const std::filesystem::path& file) {
  const std::filesystem::path whole = std::filesystem::absolute(file);
  return std::filesystem::weakly_canonical(whole.parent_path()) / whole.filename();
}

PendingFile::PendingFile(fs::path file, std::string_view contents)
    : file_(std::move(file)),
      temporary_(file_.parent_path() /
                 fmt::format(".primejump-{:08x}.tmp", std::random_device{}())) {
  const Stream stream(std::fopen(temporary_.c_str(), "wbx"));
  if (!stream) {
    fail(errno, "write", file_);
  }
  if (std::fwrite(contents.data(), 1, contents.size(), stream.get()) != contents.size() ||
      std::fflush(stream.get()) != 0 || ::fsync(::fileno(stream.get())) != 0) {
    const int error = errno;
    ::unlink(temporary_.c_str());
    fail(error, "write", file_);
  }
}

PendingFile::~PendingFile() { ::unlink(temporary_.c_str()); }

void PendingFile::commit() const { fs::rename(temporary_, file_); }

DirectoryLock::DirectoryLock(const fs::path& directory)
    : descriptor_(::open(directory.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) {
    fail(errno, "open", directory);
  }
  ::flock(descriptor_, LOCK_EX);
}

DirectoryLock::~DirectoryLock() { ::close(descriptor_); }

}  // namespace primejump
