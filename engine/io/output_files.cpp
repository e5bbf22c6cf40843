#include <primejump/io/output_files.hpp>

#include <algorithm>
#include <deque>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "io/files.hpp"
#include "io/manifest.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Overwrite = OutputFiles::Overwrite;
using Texts = std::span<const std::string>;

// The directory's manifest, if everything that is in the way may be replaced.
Manifest claim(const fs::path& directory, Texts names, const std::string& analysis,
               Overwrite overwrite) {
  Manifest manifest(directory);
  bool holds_another = false;
  for (const std::string& name : names) {
    const fs::path file = directory / name;
    if (!fs::exists(fs::symlink_status(file))) {
      continue;
    }
    const auto entries = manifest.entries_for(name);
    if (entries.empty()) {
      throw InputError(fmt::format(
          "'{}' was not written by primejump, or was changed since, so it is never replaced. Move "
          "it, or choose another directory with --out.",
          file.string()));
    }
    holds_another |= std::ranges::count(entries, analysis, &Manifest::Entry::analysis) == 0;
  }
  if (holds_another && overwrite == Overwrite::same_analysis) {
    throw InputError(fmt::format(
        "'{}' holds the results of another analysis, with other data or settings. Choose another "
        "directory with --out, or replace them with --overwrite.",
        directory.string()));
  }
  return manifest;
}

bool holds_finished_results(const Manifest& manifest, const std::string& last_name) {
  const auto entries = manifest.entries_for(last_name);
  return std::ranges::count(entries, false, &Manifest::Entry::interrupted) > 0;
}

fs::path new_subdirectory(const fs::path& directory) {
  for (int number = 2;; ++number) {
    fs::path candidate = directory / fmt::format("run-{}", number);
    if (!fs::exists(fs::symlink_status(candidate)) && fs::create_directory(candidate)) {
      return candidate;
    }
  }
}

// Nothing is replaced until everything is on disk. The manifest goes first and lists the old files
// beside the new, so after a crash between two renames each file is still known.
void write_outputs(const fs::path& directory, Manifest manifest, const std::string& analysis,
                   Texts names, Texts contents, bool interrupted) {
  std::deque<PendingFile> pending;
  for (std::size_t index = 0; index < names.size(); ++index) {
    pending.emplace_back(directory / names[index], contents[index]);
    manifest.add({.name = names[index],
                  .checksum = checksum(contents[index]),
                  .analysis = analysis,
                  .interrupted = interrupted});
  }
  pending.emplace_front(directory / Manifest::file_name, manifest.text());
  for (const PendingFile& file : pending) {
    file.commit();
  }
}

}  // namespace

OutputFiles::OutputFiles(fs::path directory, std::vector<std::string> names,
                         std::string fingerprint, Overwrite overwrite)
    : directory_(std::move(directory)),
      names_(std::move(names)),
      fingerprint_(std::move(fingerprint)),
      overwrite_(overwrite) {
  try {
    fs::create_directories(directory_);
    const DirectoryLock lock(directory_);
    const Manifest manifest = claim(directory_, names_, fingerprint_, overwrite_);
    const PendingFile trial(directory_ / Manifest::file_name, manifest.text());
  } catch (const std::system_error& error) {
    throw SettingError(
        "output.directory",
        fmt::format("cannot save results in '{}' ({}). Choose another directory with --out.",
                    directory_.string(), error.code().message()));
  }
}

OutputFiles::Saved OutputFiles::save(Texts contents, bool interrupted) const {
  fs::create_directories(directory_);
  const DirectoryLock lock(directory_);
  std::string reason;
  try {
    const Manifest manifest = claim(directory_, names_, fingerprint_, overwrite_);
    if (!interrupted || overwrite_ == Overwrite::any_analysis ||
        !holds_finished_results(manifest, names_.back())) {
      write_outputs(directory_, manifest, fingerprint_, names_, contents, interrupted);
      return {.directory = directory_};
    }
    reason = fmt::format("'{}' holds finished results, which an interrupted run does not replace.",
                         directory_.string());
  } catch (const InputError&) {
    reason = fmt::format("Files in '{}' appeared or changed during the search, and were kept.",
                         directory_.string());
  }
  const fs::path elsewhere = new_subdirectory(directory_);
  write_outputs(elsewhere, Manifest(elsewhere), fingerprint_, names_, contents, interrupted);
  return {.directory = elsewhere, .reason = reason};
}

}  // namespace primejump
