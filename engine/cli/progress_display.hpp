#pragma once

#include <optional>
#include <ostream>
#include <string>

#include <primejump/benchmark/benchmark.hpp>
#include <primejump/search/search.hpp>

namespace primejump::cli {

/// Unset unless the descriptor is a terminal that can redraw a line.
[[nodiscard]] std::optional<int> terminal_width(int descriptor);

/// A bar that is redrawn in place and erased at the end; without a terminal, a line now and then.
class ProgressDisplay {
 public:
  ProgressDisplay(std::ostream& stream, std::optional<int> terminal_width)
      : stream_(stream), terminal_width_(terminal_width) {}
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void show(const Progress& progress);
  void show(const BenchmarkProgress& progress);

 private:
  void draw(double seconds_elapsed, double seconds_left, const std::string& text);

  std::ostream& stream_;
  std::optional<int> terminal_width_;
  bool bar_is_drawn_ = false;
  double next_line_seconds_ = 2;
};

}  // namespace primejump::cli
