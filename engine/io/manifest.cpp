#include "io/manifest.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <sstream>

#include <fmt/core.h>
#include <boost/crc.hpp>

#include <primejump/error.hpp>

#include "io/files.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view heading = "primejump manifest 1: file, CRC-64, analysis, interrupted\n";

// A link is never primejump's, whatever it points to.
bool is_plain_file(const fs::path& file) { return fs::is_regular_file(fs::symlink_status(file)); }

}  // namespace

std::string checksum(std::string_view bytes) {
  // The parameters of CRC-64/XZ.
  constexpr std::uint64_t ones = ~std::uint64_t{0};
  boost::crc_optimal<64, 0x42f0e1eba9ea3693U, ones, ones, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:016x}", crc.checksum());
}

Manifest::Manifest(const fs::path& directory) {
  const fs::path file = directory / file_name;
  if (!fs::exists(fs::symlink_status(file))) {
    return;
  }
  const std::string text = is_plain_file(file) ? read_file(file) : "";
  if (!text.starts_with(heading)) {
    throw InputError(fmt::format(
        "'{}' is not a manifest that primejump wrote. Move it, or choose another directory with "
        "--out.",
        file.string()));
  }
  std::istringstream lines(text.substr(heading.size()));
  for (Entry entry; lines >> entry.name >> entry.checksum >> entry.analysis >> entry.interrupted;) {
    const fs::path listed = directory / entry.name;
    if (is_plain_file(listed) && checksum(read_file(listed)) == entry.checksum) {
      add(entry);
    }
  }
}

std::vector<Manifest::Entry> Manifest::entries_for(std::string_view name) const {
  std::vector<Entry> found;
  std::ranges::copy_if(entries_, std::back_inserter(found),
                       [&](const Entry& entry) { return entry.name == name; });
  return found;
}

void Manifest::add(const Entry& entry) {
  if (std::ranges::find(entries_, entry) == entries_.end()) {
    entries_.push_back(entry);
  }
}

std::string Manifest::text() const {
  std::string lines(heading);
  for (const Entry& entry : entries_) {
    lines += fmt::format("{} {} {} {:d}\n", entry.name, entry.checksum, entry.analysis,
                         entry.interrupted);
  }
  return lines;
}

}  // namespace primejump
