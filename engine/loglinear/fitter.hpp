#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "loglinear/design.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

/// The mode of the conjugate density of a design. It points into the Fitter that made it.
struct Fit {
  /// Laplace's approximation to log I.
  double log_laplace = 0;
  /// The corrected approximation, which is exact for decomposable classes.
  double log_constant = 0;
  /// The sufficient statistics and the parameters; the first are the total and the intercept.
  std::span<const double> statistics;
  std::span<const double> parameters;
  /// The lower Cholesky factor of the Poisson information, stored by column.
  std::span<const double> factor;
};

/// Fits generating classes to one table by Newton's method. A fit depends on its design alone.
/// For one thread at a time.
class Fitter {
 public:
  /// The margins must outlive this.
  explicit Fitter(const Margins& margins) : margins_(&margins) {}

  /// Valid until the next fit. Throws InputError where rounding swamps the smallest counts.
  [[nodiscard]] Fit fit(const Design& design);
  /// log_constant - log_laplace, which needs no fit.
  [[nodiscard]] double stirling_correction(const Design& design);

 private:
  /// The saturated model of one margin.
  struct Saturated {
    std::vector<double> moments;
    std::vector<double> parameters;
    double stirling_error = 0;
    double smallest_cell = 0;
  };

  const Saturated& saturated(const VariableSet& term);
  double start(const Design& design);
  double evaluate(const Design& design, std::vector<double>& parameters);
  bool factor_information(double ridge);
  double advance(const Design& design, double objective);

  const Margins* margins_;
  std::unordered_map<VariableSet, Saturated> saturated_;
  std::size_t cached_cells_ = 0;

  double correction_ = 0;
  double smallest_cell_ = 0;
  // The moments of the last point evaluated are table_ times scale_.
  std::vector<double> table_;
  double scale_ = 1;
  // All zero between fits.
  std::vector<double> sums_;
  std::vector<double> statistics_;
  std::vector<double> parameters_;
  std::vector<double> trial_;
  std::vector<double> gradient_;
  std::vector<double> step_;
  std::vector<double> factor_;
  std::vector<int> cells_;
};

/// Fit::log_constant for `total` spread evenly over the cells, in closed form.
[[nodiscard]] double log_uniform_constant(const Design& design, double total);

}  // namespace primejump
