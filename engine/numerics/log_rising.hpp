#pragma once

#include <map>
#include <span>
#include <vector>

namespace primejump {

/// Sums of log Gamma(shape + count) - log Gamma(shape), from tables where counts are small. For one
/// thread at a time.
class LogRising {
 public:
  /// The counts must be positive. The shape comes as its logarithm, because it can underflow.
  [[nodiscard]] double sum(double log_shape, std::span<const double> counts);

 private:
  std::map<double, std::vector<double>> tables_;
};

}  // namespace primejump
