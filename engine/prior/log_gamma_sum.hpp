#pragma once

#include <array>
#include <compare>
#include <complex>
#include <vector>

namespace primejump {

/// The exact distribution of a log-linear parameter under a hyper-Dirichlet prior: a signed sum of
/// the logarithms of independent gamma variates, less those of the separators. Probabilities come
/// from its characteristic function, and are good to about 1e-9 at any shapes.
class LogGammaSum {
 public:
  struct Term {
    double shape = 0;
    int sign = 1;
    /// 1 for each such cell of a clique, and -1 for each of a separator.
    int weight = 1;

    auto operator<=>(const Term&) const = default;
  };

  explicit LogGammaSum(std::vector<Term> terms);

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] double probability_below(double value) const;
  [[nodiscard]] double quantile(double probability) const;

 private:
  static constexpr int node_count = 20;
  static constexpr int degree_count = 12;

  /// The characteristic function over its argument, on one stretch of that argument.
  struct Panel {
    double middle = 0;
    double half_width = 0;
    std::array<std::complex<double>, node_count> weighted_values{};
    std::array<std::complex<double>, degree_count> legendre_coefficients{};

    [[nodiscard]] std::complex<double> integrate(double frequency) const;
  };

  [[nodiscard]] std::complex<double> characteristic(double argument) const;

  std::vector<Term> terms_;
  double mean_ = 0;
  double variance_ = 0;
  // About this point the characteristic function does not oscillate.
  double centre_ = 0;
  std::vector<Panel> panels_;
};

/// The log of the mean of exp(power * their sum), for a positive whole power. It can be infinite.
[[nodiscard]] double log_moment(const std::vector<LogGammaSum::Term>& terms, int power);

}  // namespace primejump
