#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <primejump/population/population.hpp>

#include "population/size_draws.hpp"

namespace primejump {

/// Beyond this tail shape a size has no variance, so a mean of draws says little.
inline constexpr double heavy_tail = 0.5;

/// Weighted draws of a size, from chains of about equal length.
class SizeSample {
 public:
  /// It refers to the series. A draw without weight is left out, but some must have one.
  SizeSample(const SizeSeries& series, std::span<const double> weights, int chains);

  [[nodiscard]] SizePosterior summarise() const;
  /// The least log size that has this probability at or below it.
  [[nodiscard]] double quantile(double level) const;
  [[nodiscard]] std::vector<double> histogram(const Population::Bins& bins) const;

 private:
  struct Point {
    double log_size = 0;
    /// They add up to 1.
    double weight = 0;
    /// That of this point and all before it.
    double cumulative = 0;
    std::size_t draw = 0;
  };
  struct Mean {
    double value = 0;
    double se = 0;
  };

  [[nodiscard]] Mean mean_of(const std::function<double(const Point&)>& value_of) const;
  [[nodiscard]] SizeQuantile quantile_with_error(double level) const;
  [[nodiscard]] double tail_shape() const;

  const SizeSeries* series_;
  std::size_t chains_;
  // In order of size.
  std::vector<Point> points_;
};

}  // namespace primejump
