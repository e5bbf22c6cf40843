#include "engine/report/browser.hpp"

#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include <fmt/format.h>

#include "engine/io/support.hpp"

namespace primejump {

bool has_browser() { return !std::string_view(PRIMEJUMP_CHROMIUM).empty(); }

nlohmann::json browse(const std::vector<std::string>& pages) {
  const Scratch scratch;
  std::filesystem::copy_file(PRIMEJUMP_SOURCE_DIR "/tests/engine/report/inspect.js",
                             scratch / "inspect.js");
  // Starting the browser costs the most, so one start opens every page, each in a frame.
  std::string frames = "<!DOCTYPE html><meta charset='utf-8'><script src='inspect.js'></script>";
  for (std::size_t index = 0; index < pages.size(); ++index) {
    scratch.write(fmt::format("{}.html", index), pages[index]);
    frames += fmt::format("<iframe width='1000' src='{}.html'></iframe>", index);
  }
  scratch.write("frames.html", frames);
  const std::string command = fmt::format(
      "cd '{}' && '{}' --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
      "--disable-background-networking --disable-component-update --disable-dev-shm-usage {} "
      "--user-data-dir=profile --allow-file-access-from-files --enable-logging=stderr "
      "--dump-dom frames.html >found 2>log",
      (scratch / "").string(), PRIMEJUMP_CHROMIUM, geteuid() == 0 ? "--no-sandbox" : "");
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): the test made the command
  const int status = std::system(command.c_str());

  std::istringstream log(scratch.read("log"));
  for (std::string line; std::getline(log, line);) {
    EXPECT_EQ(line.find(":CONSOLE"), std::string::npos) << line;
  }
  const std::string found = scratch.read("found");
  constexpr std::string_view opening = "<output>";
  const std::size_t start = found.find(opening);
  if (status != 0 || start == std::string::npos) {
    throw std::runtime_error(fmt::format("the browser gave nothing: {}", log.str()));
  }
  const std::size_t first = start + opening.size();
  return nlohmann::json::parse(found.substr(first, found.find("</output>") - first));
}

}  // namespace primejump
