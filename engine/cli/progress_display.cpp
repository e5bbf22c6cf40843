#include "cli/progress_display.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include <primejump/io/report.hpp>

namespace primejump::cli {
namespace {

constexpr int bar_width = 20;
constexpr double longest_silence_seconds = 60;
constexpr std::string_view erase_line = "\r\x1b[K";

std::string duration(double seconds) {
  if (seconds < 100) {
    return fmt::format("{:.0f} s", std::ceil(seconds));
  }
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

std::string status(const Progress& progress) {
  constexpr std::array stages{"enumerating", "warming up", "sampling", "verifying"};
  std::string text = fmt::format("{}, about {} left", stages.at(static_cast<int>(progress.stage)),
                                 duration(progress.seconds_left));
  if (progress.largest_se) {
    text += fmt::format(", largest SE {:.4f}", *progress.largest_se);
  }
  return text;
}

}  // namespace

std::optional<int> terminal_width(int descriptor) {
  const char* const terminal = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): never set
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 ||
      (terminal != nullptr && std::string_view(terminal) == "dumb")) {
    return std::nullopt;
  }
  return size.ws_col > 0 ? size.ws_col : 80;
}

ProgressDisplay::~ProgressDisplay() {
  if (bar_is_drawn_) {
    stream_ << erase_line << std::flush;
  }
}

void ProgressDisplay::show(const Progress& progress) {
  draw(progress.seconds_elapsed, progress.seconds_left, status(progress));
}

void ProgressDisplay::show(const BenchmarkProgress& progress) {
  draw(progress.seconds_elapsed, progress.seconds_left,
       fmt::format("about {} left: {}", duration(progress.seconds_left), printable(progress.task)));
}

void ProgressDisplay::draw(double seconds_elapsed, double seconds_left, const std::string& text) {
  if (terminal_width_) {
    const double total = seconds_elapsed + seconds_left;
    const double share = total > 0 ? std::clamp(seconds_elapsed / total, 0.0, 1.0) : 0;
    const std::string filled(static_cast<std::size_t>(share * bar_width), '#');
    const std::string line =
        fmt::format("[{:.<{}}] {:3.0f}% {}", filled, bar_width, 100 * share, text);
    // A line that wraps cannot be redrawn.
    stream_ << fmt::format("{}{:.{}}", erase_line, line, *terminal_width_ - 1) << std::flush;
    bar_is_drawn_ = true;
  } else if (seconds_elapsed >= next_line_seconds_) {
    stream_ << fmt::format("After {}: {}\n", duration(std::floor(seconds_elapsed)), text)
            << std::flush;
    next_line_seconds_ = seconds_elapsed + std::min(seconds_elapsed, longest_silence_seconds);
  }
}

}  // namespace primejump::cli
