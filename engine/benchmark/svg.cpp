#include "benchmark/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "text.hpp"

namespace primejump {
namespace {

// The frame of the plot, in pixels.
constexpr double left = 90;
constexpr double right = 600;
constexpr double top = 70;
constexpr double bottom = 410;
constexpr double legend_spacing = 22;
constexpr int most_decades = 8;
constexpr double most_steps = 7;

// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                             "#e69f00", "#56b4e9", "#000000"};
constexpr std::array dashes{"none", "8 4", "2 3"};

std::string escaped(std::string_view text, std::size_t width) {
  std::string xml;
  for (const char character : shorten(text, width)) {
    if (character == '&' || character == '<' || character == '>') {
      xml += fmt::format("&#{};", static_cast<int>(character));
    } else {
      xml += character;
    }
  }
  return xml;
}

std::string label(double x, double y, std::string_view text, std::string_view attributes,
                  std::size_t width = screen_width) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     escaped(text, width));
}

std::string rule(double x1, double y1, double x2, double y2, std::string_view attributes) {
  return fmt::format("<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' {}/>\n", x1, y1, x2, y2,
                     attributes);
}

/// The least of 1, 2 or 5 times a power of ten that is at least this.
double round_step(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double digit : {1, 2, 5}) {
    if (digit * decade >= least) {
      return digit * decade;
    }
  }
  return 10 * decade;
}

class Axis {
 public:
  struct Tick {
    double position = 0;
    /// Empty for a minor tick.
    std::string text;
  };

  /// A logarithmic axis spans the whole decades that hold the values.
  Axis(Chart::Scale scale, std::vector<double> values, double start, double end)
      : is_log_(scale == Chart::Scale::logarithmic), start_(start), end_(end) {
    std::erase_if(
        values, [this](double value) { return (is_log_ && value <= 0) || !std::isfinite(value); });
    if (scale == Chart::Scale::linear && !values.empty()) {
      const auto [least, most] = std::ranges::minmax(values);
      const double range = most > least ? most - least : 1;
      low_ = least - (0.03 * range);
      high_ = least + (1.03 * range);
    } else if (is_log_ && !values.empty()) {
      high_ = std::ceil(std::log10(std::ranges::max(values)));
      low_ = std::clamp(std::floor(std::log10(std::ranges::min(values))), high_ - most_decades,
                        high_ - 1);
    } else if (!is_log_) {
      // Keeps a line at 0 or 1 off the frame.
      low_ = -0.03;
      high_ = 1.03;
    }
  }

  [[nodiscard]] double position(double value) const {
    const double scaled = std::clamp(is_log_ ? std::log10(value) : value, low_, high_);
    return start_ + ((scaled - low_) / (high_ - low_) * (end_ - start_));
  }

  [[nodiscard]] std::vector<Tick> ticks() const {
    std::vector<Tick> ticks;
    const auto add = [&](double value, bool is_major) {
      ticks.push_back(
          {position(value), is_major ? fmt::format("{:.{}g}", value, is_log_ ? 6 : 10) : ""});
    };
    if (!is_log_) {
      const double half = round_step((high_ - low_) / most_steps) / 2;
      for (auto count = std::llround(std::ceil(low_ / half));
           static_cast<double>(count) * half <= high_; ++count) {
        add(static_cast<double>(count) * half, count % 2 == 0);
      }
      return ticks;
    }
    const bool is_short = high_ - low_ <= 2;
    for (int decade = static_cast<int>(low_); decade < high_; ++decade) {
      for (int digit = 1; digit < 10; ++digit) {
        add(digit * std::pow(10, decade), digit == 1 || (is_short && (digit == 2 || digit == 5)));
      }
    }
    add(std::pow(10, high_), true);
    return ticks;
  }

 private:
  bool is_log_;
  double start_;
  double end_;
  double low_ = 0;
  double high_ = 1;
};

std::vector<double> coordinates(const Chart& chart, double Chart::Point::*coordinate) {
  std::vector<double> values;
  const auto add = [&](const Chart::Line& line) {
    for (const Chart::Point& point : line) {
      values.push_back(point.*coordinate);
    }
  };
  for (const Chart::Group& group : chart.groups) {
    add(group.line);
    std::ranges::for_each(group.details, add);
  }
  return values;
}

std::string grid(const Axis& x_axis, const Axis& y_axis) {
  const auto shade = [](const Axis::Tick& tick) {
    return tick.text.empty() ? "stroke='#f0f0f0'" : "stroke='#cccccc'";
  };
  std::string svg;
  for (const Axis::Tick& tick : x_axis.ticks()) {
    svg += rule(tick.position, top, tick.position, bottom, shade(tick));
    if (!tick.text.empty()) {
      svg += rule(tick.position, bottom, tick.position, bottom + 5, "stroke='black'");
      svg += label(tick.position, bottom + 20, tick.text, "text-anchor='middle'");
    }
  }
  for (const Axis::Tick& tick : y_axis.ticks()) {
    svg += rule(left, tick.position, right, tick.position, shade(tick));
    if (!tick.text.empty()) {
      svg += rule(left - 5, tick.position, left, tick.position, "stroke='black'");
      svg += label(left - 8, tick.position + 4, tick.text, "text-anchor='end'");
    }
  }
  return svg;
}

std::string stroke(std::size_t group) {
  return fmt::format("stroke='{}' stroke-width='2.5' stroke-dasharray='{}'",
                     colours.at(group % colours.size()), dashes.at(group % dashes.size()));
}

std::string path(const Chart::Line& line, const Axis& x_axis, const Axis& y_axis, bool as_steps,
                 std::string_view attributes) {
  std::string moves;
  for (const Chart::Point& point : line) {
    const double x = x_axis.position(point.x);
    const double y = y_axis.position(point.y);
    moves += as_steps && !moves.empty()
                 ? fmt::format("H{:.1f} V{:.1f} ", x, y)
                 : fmt::format("{}{:.1f},{:.1f} ", moves.empty() ? 'M' : 'L', x, y);
  }
  return moves.empty() ? "" : fmt::format("<path d='{}' fill='none' {}/>\n", moves, attributes);
}

std::string dots(const Chart::Line& line, const Axis& x_axis, const Axis& y_axis, double radius,
                 std::string_view colour) {
  std::string svg;
  for (const Chart::Point& point : line) {
    svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'/>\n",
                       x_axis.position(point.x), y_axis.position(point.y), radius, colour);
  }
  return svg;
}

std::string lines(const Chart& chart, const Axis& x_axis, const Axis& y_axis) {
  std::string back;
  std::string front;
  for (std::size_t index = 0; const Chart::Group& group : chart.groups) {
    const char* const colour = colours.at(index % colours.size());
    for (const Chart::Line& line : group.details) {
      back += path(line, x_axis, y_axis, chart.as_steps, fmt::format("stroke='{}'", colour));
      back += dots(line, x_axis, y_axis, 2, colour);
    }
    front += path(group.line, x_axis, y_axis, chart.as_steps, stroke(index));
    front += chart.as_steps ? "" : dots(group.line, x_axis, y_axis, 4, colour);
    const double y = top + 10 + (legend_spacing * static_cast<double>(index));
    front += rule(right + 20, y, right + 52, y, stroke(index++));
    front += label(right + 60, y + 4, group.name, "", 22);
  }
  return fmt::format("<g opacity='0.3'>\n{}</g>\n{}", back, front);
}

}  // namespace

std::string to_svg(const Chart& chart) {
  const std::vector<double> xs = coordinates(chart, &Chart::Point::x);
  const Axis x_axis(chart.x_scale, xs, left, right);
  const Axis y_axis(chart.y_scale, coordinates(chart, &Chart::Point::y), bottom, top);
  const double height =
      std::max(bottom + 60, top + (legend_spacing * static_cast<double>(chart.groups.size() + 1)));
  const double centre = (left + right) / 2;
  const double middle = (top + bottom) / 2;

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13'>\n<title>{2}</title>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n",
      right + 240, height, escaped(chart.title, screen_width));
  svg += label(left, 30, chart.title, "font-size='17' font-weight='bold'", 75);
  svg += label(left, 52, chart.subtitle, "fill='#555555'", 110);
  svg += xs.empty() ? label(centre, middle, "Nothing was measured", "text-anchor='middle'")
                    : grid(x_axis, y_axis);
  if (chart.band) {
    const double from = x_axis.position(chart.band->first);
    svg += fmt::format(
        "<rect x='{:.1f}' y='{}' width='{:.1f}' height='{}' fill='{}' opacity='0.1'/>\n", from, top,
        x_axis.position(chart.band->second) - from, bottom - top, colours[0]);
  }
  svg += fmt::format("<rect x='{}' y='{}' width='{}' height='{}' fill='none' stroke='black'/>\n",
                     left, top, right - left, bottom - top);
  svg += label(centre, bottom + 44, chart.x_label, "text-anchor='middle'");
  svg += label(-middle, 22, chart.y_label, "text-anchor='middle' transform='rotate(-90)'");
  return svg + lines(chart, x_axis, y_axis) + "</svg>\n";
}

}  // namespace primejump
