#pragma once

#include <unistd.h>

#include <fstream>
#include <iterator>
#include <string_view>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/table/read_table.hpp>

namespace primejump::test {

using Words = std::vector<std::string>;
using Path = std::filesystem::path;

inline Path saved_file(const std::string& name) {
  return Path(PRIMEJUMP_SOURCE_DIR) / "tests/engine/table/data" / name;
}

class ScratchFile {
 public:
  explicit ScratchFile(std::string_view text) { std::ofstream(path, std::ios::binary) << text; }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::filesystem::remove(path); }

  Path path = Path(testing::TempDir()) / ("primejump_table_" + std::to_string(getpid()) + ".csv");
};

inline Table read_text(std::string_view text, const ReadOptions& options = {}) {
  return read_table(ScratchFile(text).path, options);
}

inline std::string saved_text(const std::string& name) {
  std::ifstream stream(saved_file(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int time = 0; time < times; ++time) {
    result += replaced(std::string(text), "#", std::to_string(time));
  }
  return result;
}

inline std::string titanic(std::string_view from = "\n", std::string_view to = "\n") {
  return replaced(saved_text("00_reference.csv"), from, to);
}

inline Words titanic_variables() { return {"Class", "Sex", "Age", "Survived"}; }

inline void expect_parts(const std::string& text, const Words& parts) {
  for (const std::string& part : parts) {
    EXPECT_NE(text.find(part), std::string::npos) << "no \"" << part << "\" in: " << text;
  }
}

inline void expect_file_stops(const Path& file, const Words& parts,
                              const ReadOptions& options = {}) {
  try {
    ADD_FAILURE() << "n = " << read_table(file, options).total() << ", not " << parts.front();
  } catch (const InputError& error) {
    expect_parts(error.what(), parts);
    expect_parts(error.what(), {file.string()});
  }
}

inline void expect_stop(std::string_view text, const Words& parts,
                        const ReadOptions& options = {}) {
  expect_file_stops(ScratchFile(text).path, parts, options);
}

inline void expect_notes(const Table& table, const Words& parts) {
  std::string notes;
  for (const std::string& note : table.reading().notes) {
    notes += note;
  }
  expect_parts(notes, parts);
}

}  // namespace primejump::test
