#include "evidence/bridge.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <primejump/samplers/log_math.hpp>

#include "loglinear/bayesian_ipf.hpp"
#include "loglinear/fitter.hpp"
#include "numerics/bridge_estimate.hpp"
#include "numerics/student.hpp"

namespace primejump {
namespace {

using Eigen::VectorXd;

// A density that matches Laplace's approximation this well needs no pilot and few draws.
constexpr double normal_log_ratio_variance = 0.02;
constexpr double least_normal_pivot = 2;
constexpr int trial_draws = 32;
constexpr std::int64_t least_normal_draws = 64;
constexpr double normal_degrees = 1e4;
constexpr double heavy_degrees = 3;
// A line is slow if sweeps move along it by less than this share of its variance, in mean square.
constexpr double slow_jump = 0.5;
constexpr int probing_sweeps = 24;
constexpr std::size_t most_lines_per_step = 6;
constexpr double tolerated_mismatch = 1.5;
constexpr std::int64_t longest_pilot_stage = 5000;
// Per parameter.
constexpr double suspect_residual = 0.1;

/// The numbers of the identified parameters, without the intercept. They are the coordinates.
std::vector<int> coordinates_of(const Fit& fit) {
  std::vector<int> numbers;
  for (int parameter = 1; parameter < std::ssize(fit.parameters); ++parameter) {
    if (fit.identification->is_identified(parameter)) {
      numbers.push_back(parameter);
    }
  }
  return numbers;
}

VectorXd select(std::span<const double> values, const std::vector<int>& numbers) {
  return VectorXd::Map(values.data(), std::ssize(values))(numbers);
}

/// The conjugate density over its fast-grade constant, and a Markov chain that it leaves invariant.
class ConjugateChain {
 public:
  ConjugateChain(const Design& design, const Margins& margins, const Fit& fit, bool gibbs_only)
      : gibbs_(design, margins),
        gibbs_only_(gibbs_only),
        total_(fit.statistics.front()),
        log_constant_(fit.log_constant),
        coordinates_(coordinates_of(fit)),
        parameters_(fit.parameters.size()),
        statistics_(select(fit.statistics, coordinates_)),
        state_(select(fit.parameters, coordinates_)),
        other_(state_) {}

  [[nodiscard]] const VectorXd& state() const { return state_; }

  // Large counts pin each margin, and then Gibbs sweeps crawl along any direction in which only
  // near-empty cells change. Each such direction leaves a small pivot in the Cholesky factor of the
  // information, and is the matching column of its inverse.
  void find_slow_lines(const Student& laplace, Random& random) {
    const Eigen::MatrixXd& root = laplace.root();
    Eigen::ArrayXd jumps = Eigen::ArrayXd::Zero(state_.size());
    for (int count = 0; count < probing_sweeps && !gibbs_only_; ++count) {
      other_ = state_;
      sweep(random);
      jumps += (root * (state_ - other_)).array().square() / probing_sweeps;
    }
    for (int line = 0; line < state_.size() && !gibbs_only_; ++line) {
      // A log-gamma variate of small shape is this much wider than its curvature suggests.
      const double pivot = root(line, line) * root(line, line);
      const double variance = 1 + (1 / pivot);
      // Where a pivot is small, quick moves across an empty margin can hide a slow one.
      if (jumps[line] < slow_jump * variance || pivot < 1) {
        slow_lines_.emplace_back(std::sqrt(variance) * laplace.inverse_root().col(line));
      }
    }
  }

  [[nodiscard]] bool has_slow_lines() const { return !slow_lines_.empty(); }

  void advance(const Student& proposal, Random& random) {
    sweep(random);
    if (gibbs_only_) {
      return;
    }
    const double log_forward = proposal.draw(other_, random);
    consider(proposal.log_density(state_) - log_forward, random);
    for (std::size_t count = std::min(slow_lines_.size(), most_lines_per_step); count > 0;
         --count) {
      next_line_ = (next_line_ + 1) % slow_lines_.size();
      // Other empty cells can leave far more or less room along the line than its pivot says.
      const double scale = 2 * std::exp(random.normal());
      other_ = state_ + (scale * random.normal() * slow_lines_[next_line_]);
      consider(0, random);
    }
  }

  /// The log ratio to the proposal at the chain's state.
  double log_ratio_at_state(const Student& proposal) {
    other_ = state_;
    return symmetrise(state_log_density_, proposal) - proposal.log_density(state_);
  }

  /// The same at a new draw from the proposal.
  double log_ratio_at_draw(const Student& proposal, Random& random) {
    const double log_proposal = proposal.draw(other_, random);
    return symmetrise(log_density(other_), proposal) - log_proposal;
  }

 private:
  /// The design's parameters at a point, without the intercept.
  std::span<double> parameters_at(const VectorXd& point) {
    for (Eigen::Index index = 0; index < point.size(); ++index) {
      parameters_[coordinates_[index]] = point[index];
    }
    return std::span(parameters_).subspan(1);
  }

  void sweep(Random& random) {
    gibbs_.sweep(parameters_at(state_), random);
    for (Eigen::Index index = 0; index < state_.size(); ++index) {
      state_[index] = parameters_[coordinates_[index]];
    }
    state_log_density_ = log_density(state_);
  }

  double log_density(const VectorXd& point) {
    const double log_total = gibbs_.log_total(parameters_at(point));
    return statistics_.dot(point) - (total_ * log_total) - log_constant_;
  }

  // Averaging the density with its mirror image keeps its integral and removes its skewness
  // (the third warp of Meng and Schilling, 2002).
  double symmetrise(double log_density_at_other, const Student& proposal) {
    other_ = (2 * proposal.centre()) - other_;
    return log_add(log_density_at_other, log_density(other_)) - std::numbers::ln2;
  }

  void consider(double log_hastings, Random& random) {
    const double proposed = log_density(other_);
    if (random.accept(proposed - state_log_density_ + log_hastings)) {
      state_ = other_;
      state_log_density_ = proposed;
    }
  }

  BayesianIpf gibbs_;
  bool gibbs_only_;
  double total_;
  double log_constant_;
  std::vector<int> coordinates_;
  std::vector<double> parameters_;
  VectorXd statistics_;
  VectorXd state_;
  double state_log_density_ = 0;
  VectorXd other_;
  std::vector<VectorXd> slow_lines_;
  std::size_t next_line_ = 0;
};

// Dropping the intercept's row and column from the Poisson factor leaves the multinomial one.
Student laplace_approximation(const Fit& fit) {
  const auto size = std::ssize(fit.parameters);
  const std::vector<int> coordinates = coordinates_of(fit);
  const Eigen::MatrixXd factor =
      Eigen::MatrixXd::Map(fit.factor.data(), size, size)(coordinates, coordinates);
  return {select(fit.parameters, coordinates), factor.transpose().triangularView<Eigen::Upper>(),
          normal_degrees};
}

bool is_nearly_normal(ConjugateChain& chain, const Student& laplace, Random& random) {
  // A small pivot means an exponential tail, which a few normal draws never reach.
  if (laplace.root().diagonal().cwiseAbs2().minCoeff() < least_normal_pivot) {
    return false;
  }
  Eigen::ArrayXd log_ratios(trial_draws);
  for (double& log_ratio : log_ratios) {
    log_ratio = chain.log_ratio_at_draw(laplace, random);
  }
  return (log_ratios - log_ratios.mean()).square().mean() < normal_log_ratio_variance;
}

Student refit(ConjugateChain& chain, const Student& laplace, const Student& jumps,
              std::int64_t draws, Random& random, const std::stop_token& stop) {
  Eigen::MatrixXd states(chain.state().size(), draws);
  for (auto state : states.colwise()) {
    if (stop.stop_requested()) {
      return jumps;
    }
    chain.advance(jumps, random);
    state = chain.state();
  }
  return laplace.refit(states);
}

/// Fits a proposal under heavy-tailed jumps, to find how far the density reaches, and then again
/// under that proposal. Where Gibbs sweeps are slow it goes on until two fits agree.
Student run_pilot(ConjugateChain& chain, const Student& laplace, std::int64_t draws, Random& random,
                  const std::stop_token& stop) {
  Student proposal =
      refit(chain, laplace, laplace.with_degrees(heavy_degrees), draws / 4, random, stop);
  for (std::int64_t count = draws - (draws / 4);; count *= 2) {
    const Student previous =
        std::exchange(proposal, refit(chain, laplace, proposal, count, random, stop));
    if (stop.stop_requested() || !chain.has_slow_lines() || 2 * count > longest_pilot_stage ||
        proposal.mismatch(previous) < tolerated_mismatch) {
      return proposal;
    }
  }
}

}  // namespace

std::optional<Residual> bridge_residual(const Design& design, const Margins& margins,
                                        const BridgeOptions& options, Random& random,
                                        const std::stop_token& stop) {
  Fitter fitter(margins);
  const Fit fit = fitter.fit(design);
  const std::int64_t dimension = fit.identification->count() - 1;
  if (dimension == 0) {
    return Residual{.draws = 1};
  }
  ConjugateChain chain(design, margins, fit, options.mixes_well);
  Student proposal = laplace_approximation(fit);
  std::int64_t draws = std::max(options.draws, least_normal_draws);
  if (!is_nearly_normal(chain, proposal, random)) {
    draws = std::max(draws, least_draws(dimension));
    const std::int64_t pilot =
        std::clamp(draws / 5, 120 + (4 * dimension), 1000 + (200 * dimension));
    chain.find_slow_lines(proposal, random);
    proposal = run_pilot(chain, proposal, pilot, random, stop);
  }
  constexpr int burn_in = 8;
  for (int sweep = 0; sweep < burn_in; ++sweep) {
    chain.advance(proposal, random);
  }
  std::vector<double> at_states(draws);
  std::vector<double> at_draws(draws);
  for (std::int64_t draw = 0; draw < draws; ++draw) {
    if (stop.stop_requested()) {
      return std::nullopt;
    }
    chain.advance(proposal, random);
    at_states[draw] = chain.log_ratio_at_state(proposal);
    at_draws[draw] = chain.log_ratio_at_draw(proposal, random);
  }
  const BridgeEstimate estimate = bridge_estimate(at_states, at_draws);
  // So far from the fast grade, the density has corners that a short chain may not have reached.
  if (chain.has_slow_lines() && draws < 2 * least_draws(dimension) &&
      std::abs(estimate.log_constant) > suspect_residual * static_cast<double>(dimension)) {
    return bridge_residual(design, margins, {.draws = 6 * least_draws(dimension)}, random, stop);
  }
  return Residual{.value = estimate.log_constant, .variance = estimate.variance, .draws = draws};
}

}  // namespace primejump
