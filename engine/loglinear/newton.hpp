#pragma once

#include <span>
#include <vector>

#include "loglinear/moments.hpp"
#include "numerics/simd.hpp"

namespace primejump {

/// Maximises the Poisson likelihood of some sufficient statistics. Where the information is dear,
/// one factor of it serves several quasi-Newton steps. One object serves many fits.
class Newton {
 public:
  struct Options {
    /// Stop when another step would change no log mean by more than about this, and the objective
    /// by far less.
    double tolerance = 0;
    /// The smallest cell of the margins that are fitted.
    double smallest_cell = 0;
    /// How many evaluations cost as much as one factor.
    double steps_per_factor = 1;
  };

  /// The moments and the statistics must outlive the climb.
  void start(Moments& moments, std::span<const double> statistics,
             std::span<const double> parameters);
  /// Moves to these parameters if they are better.
  void try_start(std::span<const double> parameters);
  /// False if rounding keeps it from converging.
  [[nodiscard]] bool climb(const Options& options);

  /// The log likelihood, less a constant, with the intercept at its best.
  [[nodiscard]] double objective() const { return objective_; }
  /// The same, without an evaluation, for parameters whose intercept is already at its best.
  [[nodiscard]] double objective_at_normalised(std::span<const double> parameters) const;
  [[nodiscard]] std::span<const double> parameters() const { return parameters_; }
  /// After a climb, the lower Cholesky factor of the information at the maximum.
  [[nodiscard]] std::span<const double> factor() const { return factor_; }

 private:
  /// A step, and the fall in the gradient along it.
  struct Secant {
    std::vector<double> step;
    std::vector<double> fall;
    double curvature = 0;
    double weight = 0;
  };

  double evaluate(std::vector<double>& parameters);
  bool refactor();
  void find_step();
  void advance();
  void remember_step();

  Moments* moments_ = nullptr;
  std::span<const double> statistics_;
  double objective_ = 0;
  std::vector<double> parameters_;
  std::vector<double> gradient_;
  std::vector<double> last_gradient_;
  std::vector<double> trial_;
  std::vector<double> step_;
  AlignedVector<double> factor_;
  // Those past the count only keep their memory.
  std::vector<Secant> secants_;
  std::size_t secant_count_ = 0;
};

}  // namespace primejump
