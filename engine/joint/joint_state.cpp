#include "joint/joint_state.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include "joint/line_proposal.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

// How often an update redraws a margin, and how often it moves a cell.
constexpr double margin_rate = 0.2;
constexpr double cell_rate = 0.05;
constexpr int first_sweeps = 8;

void step_along(CellValues& logs, std::span<const double> direction, double step) {
  std::ranges::transform(logs, direction, logs.begin(),
                         [=](double value, double along) { return value + (step * along); });
}

/// Of the normal distribution that has the point's slope and curvature, up to a constant.
double log_newton_density(const Line::Point& from, double to) {
  const double miss = to - from.step - (from.slope / from.curvature);
  return (std::log(from.curvature) - (from.curvature * miss * miss)) / 2;
}

}  // namespace

JointState::JointState(const JointModel& model, std::shared_ptr<Directions> directions)
    : model_(&model),
      directions_(std::move(directions)),
      augment_rate_(1.0 / model.traits().steps_per_rung),
      scratch_(model.metric().weights().size()) {}

void JointState::start(const Walker& walker, Random& random) {
  key_ = walker.key();
  counts_ = model_->metric().weights();
  log_means_.resize(counts_.size());
  std::ranges::transform(counts_, log_means_.begin(),
                         [](double count) { return count > 0 ? 0 : Observations::log_nothing; });
  log_unseen_exposure_ = 0;
  for (int sweep = 0; sweep < first_sweeps; ++sweep) {
    augment(random);
    for (const VariableSet& generator : directions_->layout(walker).generators) {
      redraw_margin(generator, random);
    }
  }
}

void JointState::normalise(CellValues& logs) const {
  for (const int cell : model_->observations().unobserved()) {
    logs[cell] -= log_unseen_exposure_;
  }
  std::ranges::for_each(logs, [total = log_sum_exp(logs)](double& value) { value -= total; });
}

void JointState::augment(Random& random) {
  normalise(log_means_);
  log_unseen_exposure_ = model_->observations().augment(log_means_, coldness_, counts_, random);
}

// A step of Bayesian IPF. A margin's cell can be thousands of nats below the others.
void JointState::redraw_margin(const VariableSet& margin, Random& random) {
  const std::vector<int>& index = directions_->margin_index(margin);
  margin_.assign(index.back() + 1, {});
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    MarginCell& sums = margin_[index[cell]];
    sums.count += counts_[cell];
    sums.largest = std::max(sums.largest, log_means_[cell]);
  }
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    scratch_[cell] = log_means_[cell] - margin_[index[cell]].largest;
  }
  exponentiate_scaled(std::span(scratch_).first(index.size()));
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    margin_[index[cell]].sum += scratch_[cell];
  }
  for (MarginCell& sums : margin_) {
    if (sums.count > 0) {
      sums.shift = random.log_gamma_variate(sums.count) - sums.largest - std::log(sums.sum);
    }
  }
  for (std::size_t cell = 0; cell < index.size(); ++cell) {
    log_means_[cell] += margin_[index[cell]].shift;
  }
}

// Margins move little where variables depend strongly on each other, and hardly move a cell that
// nothing was seen of. This goes along the direction that moves one cell at the least cost.
void JointState::move_cell(const Walker& walker, Random& random) {
  const Metric& metric = model_->metric();
  const Directions::Layout& layout = directions_->with_factor(walker);
  const std::span<const int> unobserved = model_->observations().unobserved();
  const int cell = !unobserved.empty() && random.below(4) > 0
                       ? unobserved[random.below(static_cast<int>(unobserved.size()))]
                       : random.below(metric.grid().cell_count());
  if (layout.factor.empty()) {
    return;
  }
  steps_.resize(layout.parameters.size());
  std::ranges::transform(layout.parameters, steps_.begin(),
                         [&](int parameter) { return metric.join(parameter, cell) == cell; });
  solve_cholesky(layout.factor, steps_);
  const double reach = metric.spread(layout.parameters, steps_, scratch_);
  const Line line(counts_, log_means_, scratch_, reach);
  const Line::Point here = line.at(0);
  const Line::Point there =
      line.at((here.slope / here.curvature) + (random.normal() / std::sqrt(here.curvature)));
  if (random.accept(there.height - here.height + log_newton_density(there, 0) -
                    log_newton_density(here, there.step))) {
    step_along(log_means_, scratch_, there.step);
  }
}

void JointState::update(const Walker& walker, double coldness, Random& random) {
  // A swap of temperatures is judged without the auxiliary values, so it must redraw them.
  const bool has_swapped = std::exchange(coldness_, coldness) != coldness;
  if (key_ != walker.key()) {
    start(walker, random);
  } else if (has_swapped || random.uniform() < augment_rate_) {
    augment(random);
  }
  const double choice = random.uniform();
  if (choice < margin_rate) {
    const auto& generators = directions_->layout(walker).generators;
    redraw_margin(generators[random.below(static_cast<int>(generators.size()))], random);
  } else if (choice <
             margin_rate + (model_->observations().unobserved().empty() ? 1 : 4) * cell_rate) {
    move_cell(walker, random);
  }
}

std::span<const double> JointState::table(const Directions::Jump& jump, std::size_t index) const {
  return std::span(jump.tables).subspan(index * log_means_.size(), log_means_.size());
}

double JointState::add_steps(const Directions::Jump& jump, Random& random) {
  double log_ratio = jump.log_jacobian;
  for (std::size_t index = 0; index < jump.reaches.size(); ++index) {
    const Line line(counts_, trial_, table(jump, index), jump.reaches[index]);
    const Line::Point origin = line.at(0);
    const LineProposal proposal(line, origin);
    const double step = proposal.draw(random);
    log_ratio += line.at(step).height - origin.height - proposal.log_density(step);
    step_along(trial_, table(jump, index), step);
  }
  return log_ratio;
}

// Takes the steps of an addition back, from the last to the first.
double JointState::remove_steps(const Directions::Jump& jump, double needed) {
  const std::size_t count = jump.reaches.size();
  std::ranges::transform(model_->metric().weights(), log_means_, scratch_.begin(),
                         std::multiplies());
  for (const int cell : model_->observations().unobserved()) {
    scratch_[cell] -= model_->metric().weights()[cell] * log_unseen_exposure_;
  }
  steps_.resize(count);
  for (std::size_t index = 0; index < count; ++index) {
    steps_[index] =
        std::transform_reduce(scratch_.begin(), scratch_.end(), table(jump, index).begin(), 0.0);
  }
  std::ranges::fill(scratch_, 0.0);
  for (std::size_t index = 0; index < count; ++index) {
    step_along(scratch_, table(jump, index), steps_[index]);
  }
  const Line whole(counts_, log_means_, scratch_, 0);
  double log_ratio = whole.at(-1).height - whole.at(0).height - jump.log_jacobian;
  for (std::size_t index = count; index-- > 0;) {
    if (log_ratio + (static_cast<double>(index + 1) * LineProposal::most_log_density) < needed) {
      return log_zero;
    }
    step_along(trial_, table(jump, index), -steps_[index]);
    const Line line(counts_, trial_, table(jump, index), jump.reaches[index]);
    log_ratio += LineProposal(line, line.at(0)).log_density(steps_[index]);
  }
  return log_ratio;
}

Latent::Jump JointState::jump(Walker& walker, int edit, double needed, Random& random) {
  const Directions::Jump& jump = directions_->jump(walker, edit);
  if (jump.is_oversized) {
    // Only a start can be outside the space. It goes down, and its parameters start afresh.
    return jump.leaves_space && walker.removes(edit) ? Jump::accepted : Jump::oversized;
  }
  trial_ = log_means_;
  const double log_ratio =
      walker.removes(edit) ? remove_steps(jump, needed) : add_steps(jump, random);
  return conclude(log_ratio > needed, walker.key_after(edit));
}

Latent::Jump JointState::leap(const Walker& walker, std::uint64_t key,
                              const std::function<const Walker&()>& destination, double needed,
                              Random& random) {
  const auto& [down, up] = directions_->leap(walker, key, destination);
  if (down.is_oversized || up.is_oversized) {
    return Jump::oversized;
  }
  trial_ = log_means_;
  const double log_ratio = remove_steps(down, log_zero);
  return conclude(log_ratio + add_steps(up, random) > needed, key);
}

Latent::Jump JointState::conclude(bool accepted, std::uint64_t key) {
  if (!accepted) {
    return Jump::rejected;
  }
  log_means_.swap(trial_);
  key_ = key;
  return Jump::accepted;
}

double JointState::log_tempered(double coldness) const {
  trial_ = log_means_;
  normalise(trial_);
  return model_->observations().log_likelihood(trial_, coldness);
}

double JointState::monitored() const {
  const Observations& observations = model_->observations();
  return observations.unobserved().empty()
             ? log_tempered(1)
             : observations.log_unobserved_odds(log_means_) - log_unseen_exposure_;
}

std::vector<double> JointState::values() const {
  trial_ = log_means_;
  normalise(trial_);
  return {trial_.begin(), trial_.begin() + model_->metric().grid().cell_count()};
}

}  // namespace primejump
