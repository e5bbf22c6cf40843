#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "loglinear/design.hpp"
#include "loglinear/identification.hpp"
#include "loglinear/moments.hpp"
#include "loglinear/newton.hpp"
#include "loglinear/saturated.hpp"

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
  /// The fitted distribution, valid while the design is.
  Moments* moments = nullptr;
  /// A dropped parameter is 0, and so are its statistic and its mean. Its row and column of the
  /// factor are those of the identity.
  const Identification* identification = nullptr;
};

/// Fits generating classes to the possible cells of one table. For one thread at a time.
class Fitter {
 public:
  /// The margins must outlive this.
  explicit Fitter(const Margins& margins) : cache_(std::make_shared<SaturatedCache>(margins)) {}
  explicit Fitter(std::shared_ptr<SaturatedCache> cache) : cache_(std::move(cache)) {}

  /// Depends on the design alone, and is valid until the next fit. Throws InputError where
  /// rounding swamps the smallest counts.
  [[nodiscard]] Fit fit(const Design& design, const Method& method);
  [[nodiscard]] Fit fit(const Design& design);

  /// Parameters to start from.
  struct Guess {
    /// Empty for none.
    std::span<const double> parameters{};
    /// Whether it is too good for any other start to be worth a try.
    bool is_close = false;
  };
  /// Quicker, but its last digits depend on the guess. Nothing where fit() would throw.
  [[nodiscard]] std::optional<Fit> refit(const Design& design, const Method& method, Guess guess);

  [[nodiscard]] SaturatedCache& cache() { return *cache_; }
  /// log_constant - log_laplace, which needs no fit.
  [[nodiscard]] double stirling_correction(const Design& design);

 private:
  void read_margins(const Design& design);
  void start(const Design& design, const Method& method, Guess guess);
  void start_with_zeros(const Design& design, const Method& method, Guess guess);
  std::optional<Fit> climb(const Design& design, const Method& method, Guess guess,
                           double tolerance);

  std::shared_ptr<SaturatedCache> cache_;
  MomentsStore store_;
  Moments* moments_ = nullptr;
  Identification identification_;
  Newton newton_;
  double correction_ = 0;
  double smallest_cell_ = 0;
  std::vector<double> statistics_;
  std::vector<double> margin_product_;
  std::vector<double> independence_;
};

}  // namespace primejump
