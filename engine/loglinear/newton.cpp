#include "loglinear/newton.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <numeric>

#include "numerics/cholesky.hpp"

namespace primejump {
namespace {

constexpr int most_factors = 300;
// Far from the mode the quadratic model says little about longer steps.
constexpr double longest_step = 6;
// Fewer steps to a factor than this would not make up for their slower convergence.
constexpr double least_reuse = 4;
constexpr double most_reuse = 14;
constexpr double epsilon = std::numeric_limits<double>::epsilon();

double dot(std::span<const double> left, std::span<const double> right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0);
}

void add_multiple(std::vector<double>& target, double multiple, std::span<const double> source) {
  std::ranges::transform(target, source, target.begin(),
                         [=](double value, double other) { return value + (multiple * other); });
}

}  // namespace

// Moves the intercept to its best value, sets the gradient there, and returns the objective.
double Newton::evaluate(std::vector<double>& parameters) {
  const double total = statistics_.front();
  parameters.front() = std::log(total) - moments_->evaluate(parameters, gradient_);
  std::ranges::transform(statistics_, gradient_, gradient_.begin(),
                         [=](double statistic, double mean) { return statistic - (total * mean); });
  return dot(statistics_, parameters);
}

double Newton::objective_at_normalised(std::span<const double> parameters) const {
  return dot(statistics_, parameters);
}

void Newton::start(Moments& moments, std::span<const double> statistics,
                   std::span<const double> parameters) {
  moments_ = &moments;
  statistics_ = statistics;
  gradient_.resize(statistics.size());
  parameters_.assign(parameters.begin(), parameters.end());
  objective_ = evaluate(parameters_);
}

void Newton::try_start(std::span<const double> parameters) {
  trial_.assign(parameters.begin(), parameters.end());
  if (const double value = evaluate(trial_); value > objective_) {
    parameters_.swap(trial_);
    objective_ = value;
  } else {
    evaluate(parameters_);
  }
}

// False if it took a ridge to make the information positive definite.
bool Newton::refactor() {
  const std::size_t size = statistics_.size();
  factor_.resize(size * size);
  secant_count_ = 0;
  const double total = statistics_.front();
  double ridge = 0;
  while (ridge <= total) {
    moments_->fill_products(total, factor_);
    for (std::size_t index = 0; index < size; ++index) {
      factor_[index * (size + 1)] += ridge;
    }
    if (factor_cholesky(factor_, static_cast<int>(size))) {
      break;
    }
    ridge = std::max(100 * ridge, 1e-14 * total);
  }
  return ridge == 0;
}

// The two loops of limited-memory BFGS, around the factor.
void Newton::find_step() {
  step_ = gradient_;
  const auto secants = std::span(secants_).first(secant_count_);
  for (std::size_t index = secants.size(); index-- > 0;) {
    Secant& secant = secants[index];
    secant.weight = dot(secant.step, step_) / secant.curvature;
    add_multiple(step_, -secant.weight, secant.fall);
  }
  solve_cholesky(factor_, step_);
  for (const Secant& secant : secants) {
    add_multiple(step_, secant.weight - (dot(secant.fall, step_) / secant.curvature), secant.step);
  }
}

// Halves the step until the objective doesn't fall, and leaves the last point in trial_.
void Newton::advance() {
  double longest = 0;
  double magnitude = 0;
  for (std::size_t index = 0; index < step_.size(); ++index) {
    longest = std::max(longest, std::abs(step_[index]));
    magnitude += statistics_[index] * (1 + std::abs(parameters_[index]));
  }
  double length = std::min(1.0, longest_step / longest);
  while (length * longest > 1e-14) {
    trial_ = parameters_;
    add_multiple(trial_, length, step_);
    if (const double value = evaluate(trial_); value >= objective_ - (8 * epsilon * magnitude)) {
      parameters_.swap(trial_);
      objective_ = value;
      return;
    }
    length /= 2;
  }
  objective_ = evaluate(parameters_);
  trial_ = parameters_;
}

void Newton::remember_step() {
  secants_.resize(std::max(secants_.size(), secant_count_ + 1));
  Secant& secant = secants_[secant_count_];
  secant.step = parameters_;
  add_multiple(secant.step, -1, trial_);
  secant.fall = last_gradient_;
  add_multiple(secant.fall, -1, gradient_);
  secant.curvature = dot(secant.step, secant.fall);
  secant_count_ += secant.curvature > 0 ? 1 : 0;
}

bool Newton::climb(const Options& options) {
  const int further_steps = options.steps_per_factor < least_reuse
                                ? 0
                                : static_cast<int>(std::min(options.steps_per_factor, most_reuse));
  // With large counts even a tiny change in the means is worth much of the objective.
  const double goal = std::min(options.tolerance * options.tolerance,
                               options.tolerance / (10 * options.smallest_cell));
  const double resolution = 1e3 * epsilon * statistics_.front() / options.smallest_cell;
  // About the square of the largest change that the step would make to a log mean.
  const auto remaining = [&] {
    find_step();
    return dot(gradient_, step_) / options.smallest_cell;
  };
  double previous = std::numeric_limits<double>::infinity();
  for (int factors = 0; factors < most_factors; ++factors) {
    const bool is_definite = refactor();
    const double left = remaining();
    // Where rounding keeps it from getting small enough, it stops falling.
    if (is_definite &&
        (left < goal || (left >= previous / 4 && left < std::min(resolution * resolution, 1e-3)))) {
      return true;
    }
    previous = left;
    for (int step = 0;; ++step) {
      last_gradient_ = gradient_;
      advance();
      if (step == further_steps) {
        break;
      }
      remember_step();
      // The margin makes it likely that the next factor is the last.
      if (remaining() < goal / 10) {
        break;
      }
    }
  }
  return false;
}

}  // namespace primejump
