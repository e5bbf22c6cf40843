#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace primejump {

/// A line chart.
struct Chart {
  struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
  };
  using Line = std::vector<Point>;

  /// One entry of the legend.
  struct Group {
    std::string name;
    Line line{};
    /// Drawn thinly, behind all the main lines.
    std::vector<Line> details{};
  };

  enum class Scale { logarithmic, zero_to_one, linear };

  std::string title;
  std::string subtitle;
  std::string x_label;
  std::string y_label;
  Scale x_scale = Scale::logarithmic;
  Scale y_scale = Scale::logarithmic;
  /// Holds each value until the next point, in place of joining marked points.
  bool as_steps = false;
  std::vector<Group> groups{};
  /// A stretch of the horizontal axis to shade.
  std::optional<std::pair<double, double>> band{};
};

/// A value that a logarithmic axis cannot show, such as zero, is drawn at its lower end.
[[nodiscard]] std::string to_svg(const Chart& chart);

}  // namespace primejump
