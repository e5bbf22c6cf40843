#pragma once

#include <array>
#include <span>

#include "evidence/symptoms.hpp"

namespace primejump {

/// A value and its error, part of which is common to all predictions from one calibration.
struct Prediction {
  double value = 0;
  double own_error = 0;
  double shared_error = 0;
};

/// A Bayesian regression of verified residuals on their symptoms.
class Calibration {
 public:
  struct Case {
    Symptoms symptoms{};
    double residual = 0;
    double variance = 0;
  };

  /// `scatter` is the relative error to expect of a prediction before any case is seen.
  Calibration(std::span<const Case> cases, double scatter);

  [[nodiscard]] Prediction predict(const Symptoms& symptoms) const;

 private:
  void regress(std::span<const Case> cases);

  double scatter_;
  Symptoms slopes_{};
  // The Cholesky factor of the slopes' precision.
  std::array<double, std::tuple_size_v<Symptoms> * std::tuple_size_v<Symptoms>> factor_{};
};

}  // namespace primejump
