#include "loglinear/fitter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <primejump/error.hpp>
#include <primejump/samplers/log_math.hpp>

#include "numerics/cholesky.hpp"
#include "numerics/stirling.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_cached_cells = 1U << 22U;
constexpr int most_iterations = 300;
// Far from the mode the quadratic model says little about longer steps.
constexpr double longest_step = 6;

double dot(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

[[noreturn]] void throw_ill_conditioned() {
  throw InputError(
      "a model could not be fitted, because the prior counts are lost in rounding beside the "
      "observed ones. Raise prior.alpha.");
}

}  // namespace

const Fitter::Saturated& Fitter::saturated(const VariableSet& term) {
  if (const auto found = saturated_.find(term); found != saturated_.end()) {
    return found->second;
  }
  if (cached_cells_ > most_cached_cells) {
    saturated_.clear();
    cached_cells_ = 0;
  }
  Saturated result{.moments = margins_->of(term), .parameters = {}};
  result.smallest_cell = std::ranges::min(result.moments);
  for (const double cell : result.moments) {
    result.parameters.push_back(std::log(cell));
    result.stirling_error += stirling_error(cell);
  }
  const std::vector<int> shape = margins_->shape(term);
  cells_to_parameters(result.parameters, shape);
  cells_to_moments(result.moments, shape);
  cached_cells_ += result.moments.size() + 16;
  return saturated_.emplace(term, std::move(result)).first->second;
}

double Fitter::stirling_correction(const Design& design) {
  double correction = 0;
  for (const Design::Term& term : design.terms()) {
    if (term.counting_number != 0) {
      correction += term.counting_number * saturated(term.variables).stirling_error;
    }
  }
  return correction;
}

// Moves the intercept to its best value, and returns the objective there, less a constant.
double Fitter::evaluate(const Design& design, std::vector<double>& parameters) {
  const std::span<double> cells = std::span(table_).first(design.cell_count());
  std::ranges::fill(cells, 0.0);
  for (std::size_t index = 1; index < parameters.size(); ++index) {
    cells[design.parameter_cells()[index]] = parameters[index];
  }
  parameters_to_cells(cells, design.levels());
  const double largest = exponentiate_scaled(cells);
  cells_to_moments(cells, design.levels());
  scale_ = statistics_.front() / cells.front();
  parameters.front() = std::log(scale_) - largest;
  return dot(statistics_, parameters);
}

// The product of the margins, each to its counting number, is the fit of a decomposable class and
// is usually near that of others. In a dense class it can overshoot, and independence does better.
double Fitter::start(const Design& design) {
  const auto parameter_cells = design.parameter_cells();
  table_.resize(design.cell_count() + 1);
  table_.back() = 0;
  sums_.resize(std::max(sums_.size(), table_.size()));
  correction_ = 0;
  smallest_cell_ = std::numeric_limits<double>::infinity();
  for (const Design::Term& term : design.terms()) {
    if (term.counting_number == 0) {
      continue;
    }
    const Saturated& margin = saturated(term.variables);
    design.list_margin_cells(term.mask, cells_);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      table_[cells_[cell]] = margin.moments[cell];
      sums_[cells_[cell]] += term.counting_number * margin.parameters[cell];
    }
    correction_ += term.counting_number * margin.stirling_error;
    smallest_cell_ = std::min(smallest_cell_, margin.smallest_cell);
  }
  statistics_.resize(parameter_cells.size());
  std::ranges::transform(parameter_cells, statistics_.begin(),
                         [&](int cell) { return table_[cell]; });
  parameters_.resize(parameter_cells.size());
  std::ranges::transform(parameter_cells, parameters_.begin(),
                         [&](int cell) { return std::exchange(sums_[cell], 0.0); });

  // Independence: the main effects of the one-way margins.
  trial_.assign(parameters_.size(), 0.0);
  const double log_total = std::log(statistics_.front());
  trial_.front() = log_total;
  int stride = 1;
  std::size_t next = 0;
  for (const int variable : design.variables()) {
    const std::vector<double>& effects = saturated(VariableSet{variable}).parameters;
    trial_.front() += effects.front() - log_total;
    while (parameter_cells[next] != stride) {
      ++next;
    }
    std::copy(effects.begin() + 1, effects.end(),
              trial_.begin() + static_cast<std::ptrdiff_t>(next));
    stride *= static_cast<int>(effects.size());
  }

  const double objective = evaluate(design, parameters_);
  if (objective >= dot(statistics_, trial_)) {
    return objective;
  }
  parameters_.swap(trial_);
  return evaluate(design, parameters_);
}

bool Fitter::factor_information(double ridge) {
  const std::size_t size = statistics_.size();
  factor_.resize(size * size);
  auto product = cells_.begin();
  for (std::size_t column = 0; column < size; ++column) {
    for (std::size_t row = column; row < size; ++row) {
      factor_[(column * size) + row] = scale_ * table_[*product++];
    }
    factor_[column * (size + 1)] += ridge;
  }
  return factor_cholesky(factor_, static_cast<int>(size));
}

// Halves the step until the objective doesn't fall, and returns its new value.
double Fitter::advance(const Design& design, double objective) {
  double longest = 0;
  double magnitude = 0;
  for (std::size_t index = 0; index < step_.size(); ++index) {
    longest = std::max(longest, std::abs(step_[index]));
    magnitude += statistics_[index] * (1 + std::abs(parameters_[index]));
  }
  const double rounding = 8 * std::numeric_limits<double>::epsilon() * magnitude;
  for (double length = std::min(1.0, longest_step / longest); length * longest > 1e-14;
       length /= 2) {
    for (std::size_t index = 0; index < step_.size(); ++index) {
      trial_[index] = parameters_[index] + (length * step_[index]);
    }
    if (const double value = evaluate(design, trial_); value >= objective - rounding) {
      parameters_.swap(trial_);
      return value;
    }
  }
  return evaluate(design, parameters_);
}

Fit Fitter::fit(const Design& design) {
  double objective = start(design);
  const int size = design.parameter_count();
  const double total = statistics_.front();
  design.list_products(cells_);
  gradient_.resize(size);
  double previous = std::numeric_limits<double>::infinity();
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    double ridge = 0;
    while (!factor_information(ridge)) {
      ridge = std::max(100 * ridge, 1e-14 * total);
    }
    for (int index = 0; index < size; ++index) {
      gradient_[index] = statistics_[index] - (scale_ * table_[design.parameter_cells()[index]]);
    }
    step_ = gradient_;
    solve_cholesky(factor_, step_);
    // About the square of the largest change that the step would make to a log mean. Where
    // rounding keeps it from getting small enough, it stops falling.
    const double remaining = dot(gradient_, step_) / smallest_cell_;
    const double resolution = 1e3 * std::numeric_limits<double>::epsilon() * total / smallest_cell_;
    if (ridge == 0 &&
        (remaining < 1e-16 ||
         (remaining >= previous / 4 && remaining < std::min(resolution * resolution, 1e-3)))) {
      const double log_laplace = objective - total + (size * half_log_two_pi) -
                                 log_determinant_of_factor(factor_, size) - log_gamma(total);
      return {.log_laplace = log_laplace,
              .log_constant = log_laplace + correction_,
              .statistics = statistics_,
              .parameters = parameters_,
              .factor = factor_};
    }
    previous = remaining;
    objective = advance(design, objective);
  }
  throw_ill_conditioned();
}

// The fitted table is the uniform one, and the log determinant of its information is
// sum over terms of parameters * (log total - sum over variables of L log L / (L - 1)).
double log_uniform_constant(const Design& design, double total) {
  const auto levels = design.levels();
  double log_determinant = design.parameter_count() * std::log(total);
  double correction = 0;
  std::array<double, std::numeric_limits<Design::Mask>::digits> weights{};
  double last_cells = 0;
  double last_error = 0;
  for (const Design::Term& term : design.terms()) {
    double cells = 1;
    double parameters = 1;
    for (Design::Mask rest = term.mask; rest != 0; rest &= rest - 1) {
      cells *= levels[std::countr_zero(rest)];
      parameters *= levels[std::countr_zero(rest)] - 1;
    }
    for (Design::Mask rest = term.mask; rest != 0; rest &= rest - 1) {
      weights.at(std::countr_zero(rest)) += parameters;
    }
    if (term.counting_number != 0) {
      if (cells != last_cells) {
        last_cells = cells;
        last_error = cells * stirling_error(total / cells);
      }
      correction += term.counting_number * last_error;
    }
  }
  for (std::size_t local = 0; local < levels.size(); ++local) {
    log_determinant -=
        weights.at(local) * levels[local] * std::log(levels[local]) / (levels[local] - 1);
  }
  return (total * (std::log(total / design.cell_count()) - 1)) +
         (design.parameter_count() * half_log_two_pi) - (log_determinant / 2) - log_gamma(total) +
         correction;
}

}  // namespace primejump
