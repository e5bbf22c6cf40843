#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "evidence/symptoms.hpp"

namespace primejump {

/// A value, its own error, and the effects on it of the unit errors that the predictions for one
/// table have in common.
struct Prediction {
  /// Those errors are one for all small components, one for all large ones, one for each slope,
  /// and one for each entry of a sketch.
  static constexpr std::size_t first_slope = 2;
  static constexpr std::size_t first_local = first_slope + std::tuple_size_v<Symptoms::Sizes>;
  static constexpr std::size_t shared_count = first_local + std::tuple_size_v<Symptoms::Sketch>;

  double value = 0;
  double own_error = 0;
  std::array<double, shared_count> shared{};

  /// Adds a multiple of the other's value and shared errors.
  void add(const Prediction& other, double factor);
  [[nodiscard]] double shared_error() const;
};

/// A Bayesian regression of verified residuals on their symptoms. Small components are calibrated
/// on whole residuals, and large ones on the differences between neighbours.
class Calibration {
 public:
  struct Case {
    Symptoms symptoms{};
    double residual = 0;
    double variance = 0;
  };

  /// The cases must be all small or all large, like what is then predicted. `scatter` is the
  /// relative error to expect of a prediction before any case is seen.
  Calibration(std::span<const Case> cases, double scatter);

  [[nodiscard]] Prediction predict(const Symptoms& symptoms) const;

 private:
  static constexpr std::size_t size = std::tuple_size_v<Symptoms::Sizes>;

  void regress(std::span<const Case> cases);

  double scatter_;
  Symptoms::Sizes slopes_{};
  // The Cholesky factor of the slopes' precision.
  std::array<double, size * size> factor_{};
};

}  // namespace primejump
