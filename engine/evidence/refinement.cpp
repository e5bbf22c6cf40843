#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include <tbb/parallel_for.h>

#include "evidence/verifier.hpp"

// How a Verifier spends its budget.

namespace primejump {
namespace {

// Above this standard error the two samples of a bridge overlap too little to trust the error.
constexpr double worst_verified_error = 0.25;
constexpr double hopeless_error = 0.6;
// In standard errors.
constexpr double contradiction = 4;
constexpr std::int64_t draws_before_giving_up = 8000;
// Only nearly normal densities, which a prior with few counts per cell is not, go higher.
constexpr int most_prior_dimensions = 150;
constexpr double setup_cost = 150;
// Long batches are shared among this many tasks, each with a pilot of its own.
constexpr std::int64_t most_tasks = 4;
constexpr std::int64_t least_shared_draws = 4000;
// A round takes the best bargains until it has this share of all that there is to gain.
constexpr double share_per_round = 0.7;

}  // namespace

bool Verifier::Integral::is_verified() const {
  return batches > 0 && pooled.variance <= worst_verified_error * worst_verified_error;
}

bool Verifier::Integral::can_improve() const {
  if (batches == 0) {
    return side != Side::prior || effort.dimension <= most_prior_dimensions;
  }
  return pooled.variance > 0 && (pooled.draws < draws_before_giving_up ||
                                 pooled.variance < hopeless_error * hopeless_error);
}

std::int64_t Verifier::Integral::next_draws() const { return pooled.draws; }

double Verifier::Integral::next_cost() const {
  const auto draws = std::max(next_draws(), least_draws(effort.dimension));
  return setup_cost + (effort.cost_per_draw * static_cast<double>(draws));
}

// Weighting by the estimated variances would favour the batches that missed a tail.
void Verifier::Integral::pool(const Residual& batch) {
  const double share = batches == 0 ? 1
                                    : static_cast<double>(batch.draws) /
                                          static_cast<double>(batch.draws + pooled.draws);
  double variance = (std::pow(1 - share, 2) * pooled.variance) + (share * share * batch.variance);
  // Batches that contradict each other had chains that did not mix, and errors that mean little.
  if (const double gap = batch.value - pooled.value;
      std::abs(gap) > contradiction * std::sqrt(pooled.variance + batch.variance)) {
    variance += share * (1 - share) * gap * gap;
  }
  pooled = {.value = std::lerp(pooled.value, batch.value, share),
            .variance = variance,
            .draws = pooled.draws + batch.draws};
  ++batches;
}

std::vector<int> Verifier::choose(std::span<const double> effects, Aim aim, double budget) const {
  double shared = 0;
  for (std::size_t index = 0; index < effects.size(); ++index) {
    shared += effects[index] * integrals_[index].current.shared_error;
  }
  struct Offer {
    double gain = 0;
    double cost = 0;
    int index = 0;
  };
  std::vector<Offer> offers;
  double available = 0;
  double out_of_reach = 0;
  for (int index = 0; index < std::ssize(effects); ++index) {
    const Integral& integral = integrals_[index];
    const double effect = effects[index];
    // Doubling the draws halves a variance. A first estimate also leaves the shared error.
    const double variance_gain = (std::pow(effect * integral.current.own_error, 2) / 2) +
                                 (effect * integral.current.shared_error * shared / 2);
    const double coverage_gain = integral.is_verified() ? 0 : effect;
    const double gain = aim == Aim::precision ? variance_gain : coverage_gain;
    if (gain > 0 && integral.can_improve() && spent_ + integral.next_cost() <= budget) {
      offers.push_back({.gain = gain, .cost = integral.next_cost(), .index = index});
      available += gain;
    } else {
      out_of_reach += gain;
    }
  }
  if (aim == Aim::precision && available < out_of_reach / 4) {
    return {};
  }
  std::ranges::sort(offers, {}, [](const Offer& offer) {
    return std::pair(-offer.gain / offer.cost, offer.index);
  });
  std::vector<int> chosen;
  double gained = 0;
  double cost = spent_;
  for (const Offer& offer : offers) {
    if (gained >= share_per_round * available || cost + offer.cost > budget) {
      break;
    }
    chosen.push_back(offer.index);
    gained += offer.gain;
    cost += offer.cost;
  }
  return chosen;
}

bool Verifier::refine(std::span<const double> effects, Aim aim, double budget,
                      const std::stop_token& stop) {
  struct Task {
    Integral* integral = nullptr;
    std::int64_t draws = 0;
    std::uint64_t stream = 0;
    std::optional<Residual> result{};
  };
  std::vector<Task> tasks;
  for (const int index : choose(effects, aim, budget)) {
    Integral& integral = integrals_[index];
    const auto count =
        std::clamp<std::int64_t>(integral.next_draws() / least_shared_draws, 1, most_tasks);
    for (int task = 0; task < count; ++task) {
      tasks.push_back({.integral = &integral,
                       .draws = integral.next_draws() / count,
                       .stream = integral.key + integral.batches + task});
    }
  }
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, tasks.size(), 1),
      [&](const tbb::blocked_range<std::size_t>& range) {
        Task& task = tasks[range.begin()];
        if (!stop.stop_requested()) {
          Random random(seed_, Purpose::integral, task.stream);
          task.result = estimate_residual(integrand(*task.integral), task.draws, random, stop);
        }
      },
      tbb::simple_partitioner());
  for (const Task& task : tasks) {
    if (task.result) {
      task.integral->pool(*task.result);
      spent_ += setup_cost +
                (task.integral->effort.cost_per_draw * static_cast<double>(task.result->draws));
    }
  }
  recalibrate();
  return !tasks.empty() && !stop.stop_requested();
}

}  // namespace primejump
