#pragma once

#include <span>

#include <primejump/samplers/random.hpp>

namespace primejump {

/// The concave log density, sum of (count * log mean - mean), along a line of tables.
class Line {
 public:
  struct Point {
    double step = 0;
    /// Up to a constant that is the same all along the line.
    double height = 0;
    double slope = 0;
    /// With its sign changed.
    double curvature = 0;
  };

  /// The tables must outlive this. `reach` is the largest entry of the direction, in size.
  Line(std::span<const double> counts, std::span<const double> log_means,
       std::span<const double> direction, double reach);

  [[nodiscard]] Point at(double step) const;
  [[nodiscard]] double reach() const { return reach_; }

 private:
  std::span<const double> log_means_;
  std::span<const double> direction_;
  double reach_;
  double pull_;
};

/// A density that is close to a line's, and depends on the line alone. It is normal where counts
/// are large. An empty margin makes the line's density a wall beside a long slope, and there it is
/// a flat top between two tangents.
class LineProposal {
 public:
  /// No proposal's density is higher, which lets a hopeless jump be refused early.
  static constexpr double most_log_density = 3;

  /// `origin` is the line at step 0.
  LineProposal(const Line& line, const Line::Point& origin);

  [[nodiscard]] double draw(Random& random) const;
  [[nodiscard]] double log_density(double step) const;

 private:
  /// The flat top ends at `edge`, and beyond it the density falls by e in each `length`.
  struct Tail {
    double edge = 0;
    double length = 0;
  };

  [[nodiscard]] static Tail find_tail(const Line& line, const Line::Point& top, double side);

  bool is_normal_ = false;
  double centre_ = 0;
  // The standard deviation, or else the mass under the envelope.
  double width_ = 0;
  Tail left_;
  Tail right_;
};

}  // namespace primejump
