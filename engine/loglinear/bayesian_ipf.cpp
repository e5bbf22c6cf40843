#include "loglinear/bayesian_ipf.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

// A refresh floors the means at e^-600. Scaled by at most e^150 they stay finite, and the floor
// stays negligible in any sum above e^-345.
constexpr double most_drift = 150;
constexpr double least_sum = 1e-150;

}  // namespace

void BayesianIpf::fill_log_means(std::span<const double> parameters,
                                 std::span<double> log_means) const {
  std::ranges::fill(log_means, 0.0);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    log_means[parameter_cells_[index + 1]] = parameters[index];
  }
  parameters_to_cells(log_means, grid_.shape());
}

BayesianIpf::BayesianIpf(const Design& design, const Margins& margins)
    : grid_(design.variables(), design.levels()), log_means_(grid_.cell_count()) {
  grid_.list_parameter_cells(design, parameter_cells_);
  std::vector<int> corners;
  std::vector<int> offsets;
  for (const Design::Term& term : design.terms()) {
    if (!term.is_generator) {
      continue;
    }
    Generator& generator = generators_.emplace_back(Generator{margins.of(term.variables)});
    grid_.list_margin_cells(term.variables, corners);
    grid_.list_margin_cells(design.variables() - term.variables, offsets);
    for (const int corner : corners) {
      for (const int offset : offsets) {
        generator.cells.push_back(corner + offset);
      }
    }
  }
}

void BayesianIpf::sweep(std::span<double> parameters, Random& random) {
  fill_log_means(parameters, log_means_);
  refresh_means();
  for (const Generator& generator : generators_) {
    if (drift_ > most_drift) {
      refresh_means();
    }
    redraw(generator, random);
  }
  cells_to_parameters(log_means_, grid_.shape());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    parameters[index] = log_means_[parameter_cells_[index + 1]];
  }
}

void BayesianIpf::refresh_means() {
  means_ = log_means_;
  log_scale_ = exponentiate_scaled(means_);
  drift_ = 0;
}

void BayesianIpf::redraw(const Generator& generator, Random& random) {
  const std::size_t width = generator.cells.size() / generator.shapes.size();
  double largest_shift = 0;
  for (std::size_t index = 0; index < generator.shapes.size(); ++index) {
    const auto cells = std::span(generator.cells).subspan(index * width, width);
    double sum = 0;
    for (const int cell : cells) {
      sum += means_[cell];
    }
    double log_sum = std::log(sum) + log_scale_;
    if (sum < least_sum) {
      std::vector<double> values(width);
      std::ranges::transform(cells, values.begin(), [&](int cell) { return log_means_[cell]; });
      log_sum = log_sum_exp(values);
    }
    const double shift = random.log_gamma_variate(generator.shapes[index]) - log_sum;
    const double factor = std::abs(shift) <= most_drift ? std::exp(shift) : 1;
    for (const int cell : cells) {
      log_means_[cell] += shift;
      means_[cell] *= factor;
    }
    largest_shift = std::max(largest_shift, std::abs(shift));
  }
  drift_ += largest_shift;
}

}  // namespace primejump
