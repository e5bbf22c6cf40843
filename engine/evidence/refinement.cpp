#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include <tbb/parallel_for.h>

#include "evidence/link.hpp"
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
// Beyond this, fitting a proposal would keep a stop request waiting for seconds.
constexpr int most_dimensions = 600;
constexpr double setup_cost = 150;
// Long batches are shared among this many tasks, each with a pilot of its own.
constexpr std::int64_t most_tasks = 4;
constexpr std::int64_t least_shared_draws = 4000;
// A round takes the best bargains until it has this share of all that there is to gain.
constexpr double share_per_round = 0.7;
// Below this a direct estimate is as cheap as a link.
constexpr int least_linked_dimension = 40;
constexpr int longest_link = 24;
constexpr double link_overhead = 10;
// In each round.
constexpr std::size_t most_planned = 48;
constexpr std::size_t most_new_roots = 2;
constexpr std::size_t most_bases = 64;

}  // namespace

bool Verifier::Integral::is_measured() const {
  return batches > 0 && pooled.variance <= worst_verified_error * worst_verified_error;
}

bool Verifier::Integral::can_improve() const {
  if (batches == 0) {
    return base != none ||
           effort.dimension <= (side == Side::prior ? most_prior_dimensions : most_dimensions);
  }
  return pooled.variance > 0 && (pooled.draws < draws_before_giving_up ||
                                 pooled.variance < hopeless_error * hopeless_error);
}

std::int64_t Verifier::Integral::next_draws() const { return pooled.draws; }

double Verifier::Integral::cost_of(std::int64_t draws) const {
  const double per_draw =
      base == none ? effort.cost_per_draw : link_length * (effort.cost_per_sweep + link_overhead);
  return setup_cost + (per_draw * static_cast<double>(draws));
}

double Verifier::Integral::next_cost() const {
  return cost_of(
      std::max(next_draws(), base == none ? least_draws(effort.dimension) : least_link_draws));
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

// The large prior constants that matter most get the nearest base, or else become roots.
void Verifier::plan_links(std::span<const double> effects) {
  std::vector<int> waiting;
  for (int index = 0; index < std::ssize(effects); ++index) {
    if (const Integral& integral = integrals_[index];
        effects[index] > 0 && integral.side == Side::prior && integral.symptoms.is_large &&
        integral.effort.dimension >= least_linked_dimension && integral.batches == 0 &&
        !integral.is_root && std::ranges::count(landmarks_, index) == 0) {
      waiting.push_back(index);
    }
  }
  if (waiting.empty()) {
    return;
  }
  std::ranges::sort(waiting, {}, [&](int index) { return std::pair(-effects[index], index); });
  waiting.resize(std::min(waiting.size(), most_planned));
  std::vector<std::pair<int, std::vector<VariableSet>>> bases;
  for (const int index : landmarks_) {
    if (const Integral& integral = integrals_[index];
        integral.side == Side::prior && (integral.is_root || integral.is_measured()) &&
        bases.size() < most_bases) {
      bases.emplace_back(index, interactions_of(integral.component.generators));
    }
  }
  const Support* support = score_->prior().support();
  const VariableSet tied = support != nullptr ? support->variables() : VariableSet();
  const auto tied_in = [&](const Integral& integral) {
    return integral.component.variables & tied;
  };
  for (std::size_t rank = 0; rank < waiting.size(); ++rank) {
    Integral& integral = integrals_[waiting[rank]];
    std::vector<VariableSet> terms = interactions_of(integral.component.generators);
    integral.base = none;
    integral.link_length = longest_link + 1;
    for (const auto& [index, base_terms] : bases) {
      const auto length = link_length(terms, base_terms, score_->prior());
      if (length && *length < integral.link_length &&
          tied_in(integral) == tied_in(integrals_[index])) {
        integral.base = index;
        integral.link_length = *length;
      }
    }
    if (integral.base == none && rank < most_new_roots && bases.size() < most_bases) {
      integral.is_root = true;
      landmarks_.push_back(waiting[rank]);
      bases.emplace_back(waiting[rank], std::move(terms));
    }
  }
}

std::vector<int> Verifier::choose(std::span<const double> effects, Aim aim, double budget) const {
  double shared = 0;
  for (std::size_t index = 0; index < effects.size(); ++index) {
    shared += effects[index] * integrals_[index].current.prediction.shared.front();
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
    const Prediction& prediction = integral.current.prediction;
    const double error = integral.symptoms.is_large ? integral.current.doubt : prediction.own_error;
    const double variance_gain =
        (std::pow(effect * error, 2) + (effect * prediction.shared.front() * shared)) / 2;
    const double coverage_gain = integral.is_measured() ? 0 : effect;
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

std::optional<Residual> Verifier::measure(const Integral& integral, std::int64_t draws,
                                          Random& random, const std::stop_token& stop) const {
  return integral.base == none
             ? estimate_residual(integrand(integral), draws, random, stop)
             : estimate_link(integrand(integral), integrand(integrals_[integral.base]), draws,
                             random, stop);
}

bool Verifier::refine(std::span<const double> effects, Aim aim, double budget,
                      const std::stop_token& stop) {
  struct Task {
    Integral* integral = nullptr;
    std::int64_t draws = 0;
    std::uint64_t stream = 0;
    std::optional<Residual> result{};
  };
  plan_links(effects);
  std::vector<Task> tasks;
  for (const int index : choose(effects, aim, budget)) {
    Integral& integral = integrals_[index];
    if (integral.symptoms.is_large && std::ranges::count(landmarks_, index) == 0) {
      landmarks_.push_back(index);
    }
    const auto count =
        std::clamp<std::int64_t>(integral.next_draws() / least_shared_draws, 1, most_tasks);
    for (int task = 0; task < count; ++task) {
      tasks.push_back({.integral = &integral,
                       .draws = integral.next_draws() / count,
                       .stream = integral.key + integral.batches + task});
    }
  }
  if (tasks.empty()) {
    return false;
  }
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, tasks.size(), 1),
      [&](const tbb::blocked_range<std::size_t>& range) {
        Task& task = tasks[range.begin()];
        if (!stop.stop_requested()) {
          Random random(seed_, Purpose::integral, task.stream);
          task.result = measure(*task.integral, task.draws, random, stop);
        }
      },
      tbb::simple_partitioner());
  for (const Task& task : tasks) {
    if (task.result) {
      task.integral->pool(*task.result);
      spent_ += task.integral->cost_of(task.result->draws);
    }
  }
  recalibrate();
  return !stop.stop_requested();
}

}  // namespace primejump
