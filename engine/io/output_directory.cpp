#include <primejump/io/output_directory.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <system_error>

#include <fmt/core.h>

#include <primejump/io/report.hpp>
#include <primejump/version.hpp>

#include "io/files.hpp"
#include "io/manifest.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Overwrite = OutputDirectory::Overwrite;

struct Run {
  const Table& table;
  const Result& result;
  const std::string& resolved_config;
};

struct Output {
  const char* name;
  std::string (*contents)(const Run&);
};

// result.json is replaced last: whoever finds a new one finds the rest.
constexpr std::array outputs{
    Output{"resolved.yaml", [](const Run& run) { return run.resolved_config; }},
    Output{"models.csv", [](const Run& run) { return models_csv(run.result); }},
    Output{"edges.csv", [](const Run& run) { return edges_csv(run.result); }},
    Output{"terms.csv", [](const Run& run) { return terms_csv(run.result); }},
    Output{"draws.csv", [](const Run& run) { return draws_csv(run.result); }},
    Output{"graph.dot", [](const Run& run) { return to_dot(run.result); }},
    Output{"result.json", [](const Run& run) { return to_json(run.table, run.result); }},
};

std::string resolve(Config config) {
  // The file itself may be a link, and results give its name.
  const fs::path file = fs::absolute(config.data_file);
  config.data_file = fs::weakly_canonical(file.parent_path()) / file.filename();
  config.output_directory = ".";
  return fmt::format("# Every setting of a run of primejump {}. Run this file to repeat it.\n{}",
                     version(), to_yaml(config));
}

// The same for the same table and settings, wherever the files are and however they were read.
std::string fingerprint(const Config& config, const Table& table) {
  std::string parts =
      to_yaml({.conjugate = config.conjugate, .problem = config.problem, .search = config.search});
  const auto add = [&parts](auto values) {
    parts += checksum({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
  add(table.counts());
  for (int index = 0; const Variable& variable : table.variables()) {
    add(std::span(variable.name));
    for (const std::string& level : variable.levels) {
      add(std::span(level));
    }
    add(table.column(index++));
  }
  return checksum(parts);
}

// The directory's manifest, if everything that is in the way may be replaced.
Manifest claim(const fs::path& directory, const std::string& analysis, Overwrite overwrite) {
  Manifest manifest(directory);
  bool holds_another = false;
  for (const Output& output : outputs) {
    const fs::path file = directory / output.name;
    if (!fs::exists(fs::symlink_status(file))) {
      continue;
    }
    const auto entries = manifest.entries_for(output.name);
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

bool holds_finished_results(const Manifest& manifest) {
  const auto entries = manifest.entries_for(outputs.back().name);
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
                   const Run& run) {
  std::deque<PendingFile> pending;
  for (const Output& output : outputs) {
    const std::string contents = output.contents(run);
    pending.emplace_back(directory / output.name, contents);
    manifest.add({.name = output.name,
                  .checksum = checksum(contents),
                  .analysis = analysis,
                  .interrupted = run.result.stop_reason == StopReason::interrupted});
  }
  pending.emplace_front(directory / Manifest::file_name, manifest.text());
  for (const PendingFile& file : pending) {
    file.commit();
  }
}

}  // namespace

OutputDirectory::OutputDirectory(const Config& config, const Table& table, Overwrite overwrite)
    : table_(table),
      directory_(config.output_directory),
      resolved_config_(resolve(config)),
      fingerprint_(fingerprint(config, table)),
      overwrite_(overwrite) {
  try {
    fs::create_directories(directory_);
    const DirectoryLock lock(directory_);
    const Manifest manifest = claim(directory_, fingerprint_, overwrite_);
    const PendingFile trial(directory_ / Manifest::file_name, manifest.text());
  } catch (const std::system_error& error) {
    throw config.locate(SettingError(
        "output.directory",
        fmt::format("cannot save results in '{}' ({}). Choose another directory with --out.",
                    directory_.string(), error.code().message())));
  }
}

OutputDirectory::Saved OutputDirectory::save(const Result& result) const {
  const Run run{.table = table_, .result = result, .resolved_config = resolved_config_};
  fs::create_directories(directory_);
  const DirectoryLock lock(directory_);
  std::string reason;
  try {
    const Manifest manifest = claim(directory_, fingerprint_, overwrite_);
    if (result.stop_reason != StopReason::interrupted || overwrite_ == Overwrite::any_analysis ||
        !holds_finished_results(manifest)) {
      write_outputs(directory_, manifest, fingerprint_, run);
      return {.directory = directory_};
    }
    reason = fmt::format("'{}' holds finished results, which an interrupted run does not replace.",
                         directory_.string());
  } catch (const InputError&) {
    reason = fmt::format("Files in '{}' appeared or changed during the search, and were kept.",
                         directory_.string());
  }
  const fs::path elsewhere = new_subdirectory(directory_);
  write_outputs(elsewhere, Manifest(elsewhere), fingerprint_, run);
  return {.directory = elsewhere, .reason = reason};
}

}  // namespace primejump
