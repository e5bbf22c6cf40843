#include "parameters/prime_piece.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>

#include "loglinear/bayesian_ipf.hpp"
#include "parameters/laplace_geometry.hpp"
#include "parameters/mode.hpp"
#include "parameters/weighted_sample.hpp"

namespace primejump {
namespace {

constexpr int most_parameters = 1 << 20;
constexpr int warmup_steps = 12;
constexpr int slow_warmup_steps = 60;
constexpr int least_thinning = 2;
// Fewer draws than this say too little about their own autocorrelation.
constexpr int least_judged = 200;
// The largest of many noisy estimates, of which the typical one is then below 2.
constexpr double enough_autocorrelation_time = 4;

double directions_cost(const Design& design) {
  const double size = design.parameter_count();
  return size * size * (0.01 + (0.002 * size));
}

/// Bayesian IPF, with Metropolis steps along the directions in which it crawls.
class PrimeChain {
 public:
  PrimeChain(const Design& design, const Margins& margins, const std::stop_token& stop,
             Random& random)
      : design_(&design),
        costs_(BayesianIpf::costs(design, margins)),
        mode_(fit_table(design, margins, stop)),
        fitting_(design, margins),
        state_(mode_.factor.empty() ? mode_.parameters : draw_near_mode(mode_, random)),
        stop_(stop),
        random_(&random) {}

  /// Whether it found any.
  bool look_for_slow_directions() {
    if (!mode_.factor.empty()) {
      directions_ = slow_directions(*design_, mode_);
    }
    return !directions_.empty();
  }

  [[nodiscard]] double step_cost() const {
    return costs_.sweep + (static_cast<double>(directions_.size()) * costs_.log_total);
  }

  void advance(int steps) {
    for (int step = 0; step < steps && !stop_.stop_requested(); ++step) {
      if (!directions_.empty()) {
        move_along_directions();
      }
      fitting_.sweep(std::span(state_).subspan(1), *random_);
    }
  }

  std::vector<double> draw(int count, int thinning) {
    std::vector<double> rows;
    rows.reserve(count * state_.size());
    for (int drawn = 0; drawn < count; ++drawn) {
      advance(thinning);
      if (stop_.stop_requested()) {
        return {};
      }
      state_.front() = -log_total(state_);
      rows.insert(rows.end(), state_.begin(), state_.end());
    }
    return rows;
  }

 private:
  double log_total(std::span<const double> parameters) {
    return fitting_.log_total(parameters.subspan(1));
  }

  // Lengths vary widely, because a direction that only the prior bounds has a long tail.
  void move_along_directions() {
    const std::vector<double>& statistics = mode_.statistics;
    double current = log_total(state_);
    trial_.resize(state_.size());
    for (const std::vector<double>& direction : directions_) {
      const double deviate = random_->normal();
      const double length = 2.5 * deviate * std::exp(random_->normal());
      std::ranges::transform(state_, direction, trial_.begin(),
                             [=](double value, double along) { return value + (length * along); });
      const double proposed = log_total(trial_);
      const double slope = std::transform_reduce(direction.begin() + 1, direction.end(),
                                                 statistics.begin() + 1, 0.0);
      if (random_->accept((length * slope) - (statistics.front() * (proposed - current)))) {
        state_.swap(trial_);
        current = proposed;
      }
    }
  }

  const Design* design_;
  BayesianIpf::Costs costs_;
  TableFit mode_;
  BayesianIpf fitting_;
  std::vector<std::vector<double>> directions_;
  std::vector<double> state_;
  std::vector<double> trial_;
  std::stop_token stop_;
  Random* random_;
};

double longest_autocorrelation_time(std::span<const double> rows, std::size_t width) {
  double longest = 1;
  WeightedSample column;
  for (std::size_t parameter = 1; parameter < width; ++parameter) {
    column.clear();
    for (std::size_t index = parameter; index < rows.size(); index += width) {
      column.add(rows[index], 1);
    }
    longest = std::max(longest, static_cast<double>(column.size()) / column.moments().ess);
  }
  return longest;
}

}  // namespace

std::vector<double> draw_prime_component(const Design& design, const Margins& margins, int count,
                                         const ChainEffort& effort, Random& random) {
  if (!std::isfinite(BayesianIpf::costs(design, margins).sweep)) {
    refuse_wide_model();
  }
  PrimeChain chain(design, margins, effort.stop, random);
  double work_left = effort.most_work * count;
  constexpr double cheap = 1000;
  const bool is_slow =
      directions_cost(design) < std::max(cheap, work_left / 4) && chain.look_for_slow_directions();
  chain.advance((is_slow ? slow_warmup_steps : warmup_steps) + (count / 10));
  int thinning = is_slow ? 2 * least_thinning : least_thinning;
  // Each round that falls short is the warm-up of the next.
  while (true) {
    std::vector<double> rows = chain.draw(count, thinning);
    const double round_cost = chain.step_cost() * count * thinning;
    work_left -= round_cost;
    if (rows.empty() || count < least_judged || work_left < 2 * round_cost) {
      return rows;
    }
    const double time = longest_autocorrelation_time(rows, design.parameter_count());
    if (time <= enough_autocorrelation_time) {
      return rows;
    }
    thinning =
        static_cast<int>(thinning * std::min(std::max(time / 2.5, 2.0), work_left / round_cost));
  }
}

PieceValues draw_prime_piece(const ModelPiece& piece, const Margins& margins, int count,
                             const ChainEffort& effort, Random& random) {
  Design design;
  design.assign(piece.component.generators, margins.levels);
  const std::vector<double> rows = draw_prime_component(design, margins, count, effort, random);
  PieceConverter converter(piece, design, margins);
  const std::size_t width = design.parameter_count();
  for (std::size_t first = 0; first < rows.size(); first += width) {
    converter.add_normalised(std::span(rows).subspan(first, width));
  }
  return std::move(converter).finish();
}

PieceCost drawing_cost(const ModelPiece& piece, const Margins& margins) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr PieceCost too_large{.first = infinity, .each = infinity, .parameters = infinity};
  if (piece.component.is_saturated()) {
    const double cells = margins.cell_count(piece.component.variables);
    return cells > most_parameters
               ? too_large
               : PieceCost{
                     .first = 8 + (0.2 * cells), .each = 0.1 + (0.07 * cells), .parameters = cells};
  }
  Design design;
  if (!design.assign(piece.component.generators, margins.levels, most_parameters)) {
    return too_large;
  }
  const BayesianIpf::Costs costs = BayesianIpf::costs(design, margins);
  return {.first = 30 + (2 * fit_table_cost(design, margins)) + ((warmup_steps + 5) * costs.sweep),
          .each = (least_thinning * costs.sweep) + (2 * costs.log_total),
          .parameters = static_cast<double>(design.parameter_count())};
}

}  // namespace primejump
