#include "loglinear/fitter.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include <primejump/error.hpp>
#include <primejump/samplers/log_math.hpp>

#include "numerics/cholesky.hpp"
#include "numerics/stirling.hpp"

namespace primejump {
namespace {

// The largest change to a log mean that another step may still have to make.
constexpr double fit_tolerance = 1e-8;
constexpr double refit_tolerance = 1e-3;
constexpr double any_size = std::numeric_limits<int>::max();

}  // namespace

double Fitter::stirling_correction(const Design& design) {
  cache_->trim();
  double correction = 0;
  for (const Design::Term& term : design.terms()) {
    if (term.counting_number != 0) {
      correction += term.counting_number * cache_->of(term.variables).stirling_error;
    }
  }
  return correction;
}

// The product of the margins, each to its counting number, is the fit of a decomposable class and
// is usually near that of others. In a dense class it can overshoot, and independence does better.
void Fitter::read_margins(const Design& design) {
  cache_->trim();
  statistics_.resize(design.parameter_count());
  margin_product_.assign(statistics_.size(), 0);
  independence_.assign(statistics_.size(), 0);
  correction_ = 0;
  smallest_cell_ = std::numeric_limits<double>::infinity();
  for (const Design::Term& term : design.terms()) {
    if (term.counting_number == 0) {
      continue;
    }
    const Saturated& margin = cache_->of(term.variables);
    for (std::size_t cell = 0; cell < margin.keys.size(); ++cell) {
      const int parameter = design.find(margin.keys[cell]);
      statistics_[parameter] = margin.statistics[cell];
      margin_product_[parameter] += term.counting_number * margin.parameters[cell];
    }
    correction_ += term.counting_number * margin.stirling_error;
    smallest_cell_ = std::min(smallest_cell_, margin.smallest_cell);
  }
  const double log_total = std::log(statistics_.front());
  independence_.front() = log_total;
  for (const int variable : design.variables()) {
    const Saturated& margin = cache_->of({variable});
    independence_.front() += margin.parameters.front() - log_total;
    std::copy(margin.parameters.begin() + 1, margin.parameters.end(),
              independence_.begin() + design.find(margin.keys[1]));
  }
}

void Fitter::start(const Design& design, const Method& method, Guess guess) {
  moments_ = &store_.prepare(design, method);
  newton_.start(*moments_, statistics_,
                guess.parameters.empty() ? margin_product_ : guess.parameters);
  if (!guess.parameters.empty() && !guess.is_close) {
    newton_.try_start(margin_product_);
  }
  if (newton_.objective() < newton_.objective_at_normalised(independence_)) {
    newton_.try_start(independence_);
  }
}

void Fitter::start_with_zeros(const Design& design, const Method& method, Guess guess) {
  const Margins& margins = cache_->margins();
  const auto is_held = [&](const VariableSet& tie) {
    return !method.tree ||
           std::ranges::any_of(method.tree->cliques,
                               [&](const VariableSet& clique) { return tie.is_subset_of(clique); });
  };
  moments_ = &store_.prepare(design,
                             std::ranges::all_of(margins.ties(design.variables()), is_held)
                                 ? method
                                 : choose_method(design, margins, any_size).value(),
                             *margins.support, identification_);
  for (const Identification::Dropped& dropped : identification_.dropped()) {
    statistics_[dropped.parameter] = 0;
  }
  identification_.reduce(margin_product_);
  identification_.reduce(independence_);
  newton_.start(*moments_, statistics_, margin_product_);
  newton_.try_start(independence_);
  // Where one variable follows from several, their margins all count it, and both overshoot.
  std::vector<double> other(statistics_.size());
  newton_.try_start(other);
  if (!guess.parameters.empty()) {
    other.assign(guess.parameters.begin(), guess.parameters.end());
    identification_.reduce(other);
    newton_.try_start(other);
  }
}

std::optional<Fit> Fitter::climb(const Design& design, const Method& method, Guess guess,
                                 double tolerance) {
  read_margins(design);
  identification_ = Identification(design, cache_->margins().support.get());
  if (cache_->margins().has_zeros(design.variables())) {
    start_with_zeros(design, method, guess);
  } else {
    start(design, method, guess);
  }
  if (!newton_.climb({.tolerance = tolerance,
                      .smallest_cell = smallest_cell_,
                      .steps_per_factor = method.information_cost / method.evaluation_cost})) {
    return std::nullopt;
  }
  const int size = design.parameter_count();
  const double total = statistics_.front();
  const double log_laplace = newton_.objective() - total +
                             (identification_.count() * half_log_two_pi) -
                             log_determinant_of_factor(newton_.factor(), size) - log_gamma(total);
  return Fit{.log_laplace = log_laplace,
             .log_constant = log_laplace + correction_,
             .statistics = statistics_,
             .parameters = newton_.parameters(),
             .factor = newton_.factor(),
             .moments = moments_,
             .identification = &identification_};
}

Fit Fitter::fit(const Design& design, const Method& method) {
  const std::optional<Fit> result = climb(design, method, {}, fit_tolerance);
  if (!result) {
    throw InputError(
        "a model could not be fitted, because the prior counts are lost in rounding beside the "
        "observed ones. Raise prior.alpha.");
  }
  return *result;
}

Fit Fitter::fit(const Design& design) {
  return fit(design, choose_method(design, cache_->margins(), any_size).value());
}

std::optional<Fit> Fitter::refit(const Design& design, const Method& method, Guess guess) {
  return climb(design, method, guess, refit_tolerance);
}

}  // namespace primejump
