#pragma once

#include <cstddef>
#include <vector>

#include <primejump/parameters/parameter_table.hpp>

namespace primejump {

/// Weighted draws of one quantity, in the order of the chains that made them.
class WeightedSample {
 public:
  struct Moments {
    double mean = 0;
    double variance = 0;
    /// From batch means, so it covers both the autocorrelation and the weights.
    double mean_se = 0;
    double ess = 0;
  };

  void clear() { points_.clear(); }
  void add(double value, double weight) { points_.push_back({value, weight}); }
  [[nodiscard]] std::size_t size() const { return points_.size(); }

  /// It must not be empty.
  [[nodiscard]] Moments moments() const;
  /// Sets the interval and the median of a quantity that is drawn like this with the given
  /// probability, and is otherwise 0. It loses the order of the draws.
  void set_quantiles(Marginal& marginal, double probability = 1);
  /// Both of the above.
  [[nodiscard]] Marginal summarise();

 private:
  struct Point {
    double value = 0;
    double weight = 0;
  };

  /// The least value that has at least this weight at or below it.
  [[nodiscard]] double select(double weight);

  std::vector<Point> points_;
};

inline constexpr double lower_tail = 0.025;

}  // namespace primejump
