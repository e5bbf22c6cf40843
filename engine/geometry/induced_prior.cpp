#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/geometry/geometry.hpp>
#include <primejump/graphs/decomposition.hpp>
#include <primejump/samplers/log_math.hpp>

#include "evidence/residual.hpp"
#include "geometry/checks.hpp"
#include "loglinear/fitter.hpp"
#include "loglinear/margins.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

double log_beta(const std::vector<double>& cells) {
  double sum = -log_gamma(std::accumulate(cells.begin(), cells.end(), 0.0));
  for (const double cell : cells) {
    sum += log_gamma(cell);
  }
  return sum;
}

// log I of a component that is not saturated, and its variance.
std::pair<double, double> integrate(const Component& component, const Margins& margins,
                                    const InducedPriorOptions& options, Random& random) {
  Design design;
  if (!design.assign(component.generators, margins.levels, InducedPrior::max_parameters + 1)) {
    throw InputError(
        fmt::format("the model has a prime component of more than {} parameters, "
                    "whose prior constant cannot be measured. Take a smaller model.",
                    InducedPrior::max_parameters));
  }
  const double fast = Fitter(margins).fit(design).log_constant;
  const auto residual = estimate_residual({.margins = &margins, .generators = component.generators},
                                          options.draws, random, options.stop);
  return residual ? std::pair(fast + residual->value, residual->variance)
                  : std::pair(fast, std::numeric_limits<double>::infinity());
}

// The logarithm of the product of a margin's probabilities.
double log_margin_product(const std::vector<int>& levels, const std::vector<double>& log_cells,
                          const VariableSet& margin) {
  const auto index =
      margin_index(levels, VariableSet::first(static_cast<int>(levels.size())), margin);
  std::vector<double> logs(index.back() + 1, log_zero);
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    logs[index[cell]] = log_add(logs[index[cell]], log_cells[cell]);
  }
  return std::accumulate(logs.begin(), logs.end(), 0.0);
}

}  // namespace

InducedPrior::InducedPrior(Geometry geometry, std::vector<double> prior_table,
                           const InducedPriorOptions& options)
    : geometry_(std::move(geometry)), table_(std::move(prior_table)) {
  check_positive_table(table_, geometry_.cell_count());
  const Margins margins = dense_margins(geometry_.levels(), table_);
  const Decomposition parts = decompose(geometry_.model());
  Random random(options.seed, Purpose::integral, 0);
  double variance = 0;
  for (const Component& component : parts.components) {
    const auto part = component.is_saturated()
                          ? std::pair(log_beta(margins.of(component.variables)), 0.0)
                          : integrate(component, margins, options, random);
    log_constant_ += part.first;
    variance += part.second;
  }
  for (const VariableSet& separator : parts.separators) {
    log_constant_ -= log_beta(margins.of(separator));
  }
  log_constant_se_ = std::sqrt(variance);
}

double InducedPrior::log_poisson_constant(double rate) const {
  if (!std::isfinite(rate) || rate <= 0) {
    throw InputError(fmt::format("the rate is {}; it must be positive and finite.", rate));
  }
  const double alpha = std::accumulate(table_.begin(), table_.end(), 0.0);
  return log_gamma(alpha) - (alpha * std::log(rate)) + log_constant_;
}

double InducedPrior::log_density(std::span<const double> theta) const {
  const std::vector<double> logs = geometry_.log_cell_probabilities(theta);
  return std::inner_product(logs.begin(), logs.end(), table_.begin(), -log_constant_);
}

double InducedPrior::log_hyper_dirichlet_density(std::span<const double> theta) const {
  if (!geometry_.model().is_decomposable()) {
    throw InputError(
        "only a decomposable model has a hyper-Dirichlet prior. For any other, use the density of "
        "the parameters.");
  }
  // The Jacobian is the product of the cliques' cells over that of the separators'.
  const std::vector<double> logs = geometry_.log_cell_probabilities(theta);
  const Decomposition parts = decompose(geometry_.model());
  double density = log_density(theta);
  for (const Component& clique : parts.components) {
    density -= log_margin_product(geometry_.levels(), logs, clique.variables);
  }
  for (const VariableSet& separator : parts.separators) {
    density += log_margin_product(geometry_.levels(), logs, separator);
  }
  return density;
}

double InducedPrior::log_free_density_share(std::span<const double> theta) const {
  return log_density(theta) - geometry_.jacobian(theta).log_absolute_determinant;
}

std::vector<double> InducedPrior::free_weights() const {
  std::vector<double> moments = table_;
  cells_to_moments(moments, geometry_.levels());
  std::vector<double> cells(moments.size());
  cells.front() = moments.front();
  for (const Geometry::Parameter& parameter : geometry_.parameters()) {
    cells[parameter.cell] = moments[parameter.cell];
  }
  moments_to_cells(cells, geometry_.levels());
  std::vector<double> weights{cells.front()};
  weights.reserve(1 + geometry_.parameters().size());
  for (const Geometry::Parameter& parameter : geometry_.parameters()) {
    weights.push_back(cells[parameter.cell]);
  }
  return weights;
}

}  // namespace primejump
