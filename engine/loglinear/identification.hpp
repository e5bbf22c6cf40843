#pragma once

#include <span>
#include <utility>
#include <vector>

#include "loglinear/design.hpp"
#include "loglinear/support.hpp"

namespace primejump {

/// Which of a design's parameters the possible cells identify. Going from lower terms to higher
/// ones, a parameter drops out, and is fixed at 0, if on those cells its statistic is a combination
/// of earlier ones. The intercept always stays.
class Identification {
 public:
  struct Dropped {
    int parameter = 0;
    /// That combination, as identified parameters and their coefficients. Empty if the statistic is
    /// always 0.
    std::vector<std::pair<int, double>> aliases{};
  };

  Identification() = default;
  /// Without a support, all are identified. The terms of `preferred` go before all others.
  Identification(const Design& design, const Support* support, const Model* preferred = nullptr);

  /// Of the identified parameters, the intercept included: the rank of the design.
  [[nodiscard]] int count() const { return total_ - static_cast<int>(dropped_.size()); }
  /// In increasing order.
  [[nodiscard]] std::span<const Dropped> dropped() const { return dropped_; }
  [[nodiscard]] bool is_identified(int parameter) const;

  /// Changes to the parameters of the same distribution in which the dropped ones are 0. They start
  /// at the number `first`, which is 1 if they lack the intercept.
  void reduce(std::span<double> parameters, int first = 0) const;

 private:
  int total_ = 0;
  std::vector<Dropped> dropped_;
};

}  // namespace primejump
