#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/graphs/model.hpp>

// A model's parameters, its cell probabilities, and the conjugate prior on each. A table lists all
// its cells, the lowest-numbered variable changing fastest, and level 0 is the baseline. Functions
// throw InputError for arguments of the wrong size or range.

namespace primejump {

/// The sum of (-1)^(|D| - 1) over the model's terms D inside `variables`: an Euler characteristic.
[[nodiscard]] int chi(const Model& model, const VariableSet& variables);

/// Of the map from the parameters to the free probabilities.
struct Jacobian {
  /// (1 - sum of chi(variables off the baseline) p(cell)) / p0. It has the determinant's sign.
  double k = 1;
  /// log |p0 K prod(free probabilities)|, which stays finite where K overflows.
  double log_absolute_determinant = 0;
};

/// The coordinates of one hierarchical model. `theta` has a value for each of parameters().
class Geometry {
 public:
  struct Parameter {
    VariableSet term;
    /// One for each variable of the term, all above 0.
    std::vector<int> levels;
    /// The cell that has these levels and is otherwise at the baseline.
    int cell = 0;
  };

  static constexpr int max_cells = 1 << 22;

  /// `levels` has the number of levels of each variable.
  Geometry(Model model, std::vector<int> levels);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<int>& levels() const { return levels_; }
  [[nodiscard]] int cell_count() const { return static_cast<int>(chi_.size()); }
  /// Without the intercept. Terms come by size and then in dictionary order.
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

  [[nodiscard]] std::vector<double> log_cell_probabilities(std::span<const double> theta) const;
  [[nodiscard]] std::vector<double> cell_probabilities(std::span<const double> theta) const;
  /// The inverse, for a positive table of any total that obeys the model. Of any other table it
  /// gives the saturated model's values of these parameters, which is not a fit.
  [[nodiscard]] std::vector<double> parameters_of(std::span<const double> cells) const;
  /// The probability of each parameter's cell. Different distributions can share them.
  [[nodiscard]] std::vector<double> free_probabilities(std::span<const double> theta) const;
  /// The marginal probability of each parameter's levels. These do identify the distribution.
  [[nodiscard]] std::vector<double> marginal_probabilities(std::span<const double> theta) const;
  [[nodiscard]] Jacobian jacobian(std::span<const double> theta) const;

 private:
  [[nodiscard]] std::vector<double> at_parameters(const std::vector<double>& table) const;

  Model model_;
  std::vector<int> levels_;
  std::vector<Parameter> parameters_;
  // By cell.
  std::vector<double> chi_;
};

/// For the Monte Carlo integrals of a model that is not decomposable.
struct InducedPriorOptions {
  std::int64_t draws = 20'000;
  std::uint64_t seed = 1;
  /// After a request, a constant keeps its fast grade and has an infinite standard error.
  std::stop_token stop{};
};

/// The conjugate prior of a positive prior table, as a density in each set of coordinates.
class InducedPrior {
 public:
  /// In a prime component that is not saturated.
  static constexpr int max_parameters = 150;

  InducedPrior(Geometry geometry, std::vector<double> prior_table,
               const InducedPriorOptions& options = {});

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// log I. Every density below has its error, which is 0 for a decomposable model.
  [[nodiscard]] double log_constant() const { return log_constant_; }
  [[nodiscard]] double log_constant_se() const { return log_constant_se_; }
  /// The constant under Poisson sampling: with an intercept, and exp(-rate * sum of the means).
  [[nodiscard]] double log_poisson_constant(double rate) const;

  /// The density of the parameters.
  [[nodiscard]] double log_density(std::span<const double> theta) const;
  /// The exact density of the clique margins of a decomposable model, with respect to
  /// Geometry::marginal_probabilities. Throws InputError for any other model.
  [[nodiscard]] double log_hyper_dirichlet_density(std::span<const double> theta) const;
  /// What this theta adds to the density of its free probabilities, by |K|. It is one preimage's
  /// share: the density is the sum over every theta with the same free probabilities. It is
  /// infinite where K is 0.
  [[nodiscard]] double log_free_density_share(std::span<const double> theta) const;
  /// That share is the product of p^(weight - 1) over p0 and the free probabilities, over I |K|.
  /// These are the weights, that of p0 first. They can be negative.
  [[nodiscard]] std::vector<double> free_weights() const;

 private:
  Geometry geometry_;
  std::vector<double> table_;
  double log_constant_ = 0;
  double log_constant_se_ = 0;
};

}  // namespace primejump
