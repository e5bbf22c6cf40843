#include "parameters/mode.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include <primejump/error.hpp>

#include "loglinear/bayesian_ipf.hpp"
#include "loglinear/fitter.hpp"
#include "loglinear/support.hpp"
#include "parameters/pieces.hpp"

namespace primejump {
namespace {

constexpr int most_newton_parameters = 1500;
constexpr double most_newton_cells = 1U << 22U;
constexpr double tolerance = 1e-9;
constexpr double usual_sweeps = 50;

std::optional<Method> newton_method(const Design& design, const Margins& margins) {
  return design.parameter_count() <= most_newton_parameters
             ? choose_method(design, margins, most_newton_cells)
             : std::nullopt;
}

}  // namespace

Margins smoothed_margins(const Margins& margins, double total, double scale) {
  const auto smooth = [&margins, total, scale](const VariableSet& variables) {
    std::vector<double> cells = margins.of(variables);
    const std::vector<double> shares =
        margins.support ? margins.support->even_margin(variables, total)
                        : std::vector(cells.size(), total / static_cast<double>(cells.size()));
    std::ranges::transform(cells, shares, cells.begin(),
                           [=](double cell, double share) { return (scale * cell) + share; });
    return cells;
  };
  return {.levels = margins.levels, .of = smooth, .support = margins.support};
}

// Bayesian IPF is plain IPF when the counts are so large that gamma variates equal their means.
bool fit_proportionally(const Design& design, const Margins& margins,
                        std::vector<double>& parameters, const std::stop_token& stop) {
  const double cost = BayesianIpf::costs(design, margins).sweep;
  if (!std::isfinite(cost)) {
    refuse_wide_model();
  }
  BayesianIpf fitting(design, smoothed_margins(margins, 0, 1e60));
  Random unused(0, Purpose::parameters, 0);
  const int most_sweeps = static_cast<int>(std::clamp(1e6 / cost, 200.0, 5000.0));
  std::vector<double> before;
  for (int sweep = 0; sweep < most_sweeps && !stop.stop_requested(); ++sweep) {
    before = parameters;
    fitting.sweep(std::span(parameters).subspan(1), unused);
    if (std::ranges::equal(before, parameters, [](double left, double right) {
          return std::abs(left - right) < tolerance;
        })) {
      return true;
    }
  }
  return false;
}

TableFit fit_table(const Design& design, const Margins& margins, const std::stop_token& stop) {
  if (const std::optional<Method> method = newton_method(design, margins)) {
    try {
      Fitter fitter(margins);
      const Fit fit = fitter.fit(design, *method);
      return {.parameters = {fit.parameters.begin(), fit.parameters.end()},
              .statistics = {fit.statistics.begin(), fit.statistics.end()},
              .factor = {fit.factor.begin(), fit.factor.end()}};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // Rounding swamped the smallest counts, which does not trouble the log scale below.
    }
  }
  TableFit fit{.parameters = std::vector<double>(design.parameter_count())};
  fit.converged = fit_proportionally(design, margins, fit.parameters, stop);
  return fit;
}

double fit_table_cost(const Design& design, const Margins& margins) {
  const std::optional<Method> method = newton_method(design, margins);
  return method ? method->fit_cost() + (2.0 * static_cast<double>(design.terms().size()))
                : usual_sweeps * BayesianIpf::costs(design, margins).sweep;
}

}  // namespace primejump
