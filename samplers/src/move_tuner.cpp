#include <primejump/samplers/move_tuner.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace primejump {
namespace {

constexpr std::size_t least_wide_edges = 40;
constexpr double recalled_step_cost = 0.015;
constexpr double longest_turn = 2500;
// Below this cost of a rating, a screen would cost about as much as it saves.
constexpr double least_screened_cost = 12;
constexpr double most_probe_ratio = 8;
// In a wide space components soon grow, so a probe of this cost is kept even while they are small.
constexpr double quick_probe = 3000;
constexpr double least_triangle_need = 0.1;
// Per sweep, and the most of a sweep that they may take.
constexpr double tries_per_triangle = 2;
constexpr double most_triangle_share = 0.5;
// A merge takes as long to lay as dozens of recalled edits, so it is rarer where edits are cheap.
constexpr double tries_per_guided_set = 0.25;
constexpr double most_screened_guided_share = 0.05;
constexpr double most_guided_share = 0.002;
constexpr double nearby_tries_per_variable = 40;
constexpr double most_nearby_share = 0.75;
// Without chordality to keep, edits between distant variables matter as much.
constexpr double most_nodewise_share = 0.2;
constexpr double leap_share = 0.1;

std::size_t slots_for(const ModelSpace& space) {
  constexpr std::size_t most_slots = 1U << 20U;
  const std::size_t per_edge = space.kind() == Space::hierarchical ? 32 : 16;
  return is_wide(space) ? std::min(std::bit_ceil(per_edge * space.free_edges().size()), most_slots)
                        : 0;
}

double log_prior_odds(const ModelPrior& prior, Choices choices) {
  return prior.log_weight(Choices{.included = choices.included + 1, .excluded = choices.excluded}) -
         prior.log_weight(Choices{.included = choices.included, .excluded = choices.excluded + 1});
}

/// The mean cost of rating a neighbour of the model, over a few of them.
double neighbour_cost(const Target& target, const Model& model) {
  constexpr int sampled = 8;
  const auto walker = make_walker(target, model);
  double total = 0;
  for (int sample = 0; sample < sampled && walker->edit_count() > 0; ++sample) {
    const auto edit = static_cast<int>(mix_bits(sample) % walker->edit_count());
    total += edit_cost(target, walker->allows(edit) ? walker->model_after(edit) : model);
  }
  return total / sampled;
}

}  // namespace

bool is_wide(const ModelSpace& space) { return space.free_edges().size() >= least_wide_edges; }

MoveTuner::MoveTuner(const ModelSpace& space)
    : tally_(slots_for(space)), steps_{.price = recalled_step_cost} {}

void MoveTuner::note_needs(std::span<const Trace> traces) {
  // A term that held the chains back may do so again, even if it rested for a round.
  std::ranges::for_each(needs_, [](auto& entry) { entry.second /= 2; });
  for (const auto& [term, need] : measure_needs(traces)) {
    needs_[term] = std::max(needs_[term], need);
  }
  moves_.triangles.clear();
  for (const auto& [term, need] : needs_) {
    if (term.size() == 3 && need > least_triangle_need) {
      moves_.triangles.push_back(term);
    }
  }
}

void MoveTuner::choose_screen(const Target& target, const Walker& typical) {
  const Model model = typical.model();
  ratings_.price = neighbour_cost(target, model);
  const bool wide = is_wide(*target.space);
  if (!wide && ratings_.price < least_screened_cost) {
    return;
  }
  const double probe_cost = target.score->score().probe_cost(model);
  moves_.screens = probe_cost < std::max(most_probe_ratio * ratings_.price, wide ? quick_probe : 0);
  if (moves_.screens) {
    moves_.special_share = std::min(
        most_triangle_share, tries_per_triangle * static_cast<double>(moves_.triangles.size()) /
                                 (typical.edit_count() + 1));
    ratings_.price = probe_cost;
    estimates_.price = 2 + (probe_cost / 30);
  }
}

void MoveTuner::tune(const Target& target, std::span<Chain> chains, std::span<const Trace> traces) {
  tally_.fade();
  std::ranges::for_each(chains, [&](Chain& chain) { tally_.absorb(chain.kernel().tally()); });
  const ModelSpace& space = *target.space;
  if (moves_.screens && is_wide(space) && !traces.empty()) {
    note_needs(traces);
  }
  moves_.focus = std::make_shared<Focus>(tally_, needs_);
  moves_.log_prior_odds =
      log_prior_odds(*target.prior, chains.front().replica(0).walker->choices());
  moves_.screens = false;
  moves_.special_share = 0;
  if (target.latent != nullptr) {
    const LatentModel::Traits traits = target.latent->traits();
    steps_.price = traits.step_cost;
    moves_.steps_per_rung = traits.steps_per_rung;
    leaps_.learn(traces, space.kind());
    moves_.leaps = std::make_shared<Leaps>(leaps_);
    moves_.special_share = leaps_.empty() ? 0 : leap_share;
    return;
  }
  if (target.score != nullptr && !rates_locally(target)) {
    choose_screen(target, *chains.front().replica(0).walker);
  } else {
    ratings_.price = edit_cost(target, space.required());
  }
  moves_.guided_share =
      std::min(moves_.screens ? most_screened_guided_share : most_guided_share,
               tries_per_guided_set * static_cast<double>(moves_.guide->sets.size()) /
                   (chains.front().replica(0).walker->edit_count() + 1));
  // A quarter of a sweep, but short enough for threads to share the chains evenly.
  const double step_cost =
      moves_.screens ? estimates_.price + (ratings_.price / 20) : ratings_.price;
  const double quarter = std::max(static_cast<double>(space.free_edges().size()) / 4, 8.0);
  moves_.steps_per_rung =
      static_cast<int>(std::clamp(longest_turn / (step_cost + recalled_step_cost), 1.0, quarter));
  if (is_wide(space) && rates_locally(target)) {
    const auto edges = static_cast<double>(space.free_edges().size());
    moves_.special_share =
        std::min(target.score != nullptr && target.score->is_nodewise() ? most_nodewise_share
                                                                        : most_nearby_share,
                 nearby_tries_per_variable * space.variable_count() / edges);
  }
}

void MoveTuner::forget(std::span<Chain> chains) {
  tally_ = EditTally(tally_slots());
  std::ranges::for_each(chains, [&](Chain& chain) { chain.kernel().tally() = tally_; });
}

void MoveTuner::count_cost(std::span<const Chain> chains) {
  const auto pay = [&](Work& work, auto count_of) {
    std::int64_t count = 0;
    std::ranges::for_each(chains, [&](const Chain& chain) { count += count_of(chain); });
    cost_ += work.price * static_cast<double>(count - std::exchange(work.paid, count));
  };
  pay(steps_, [](const Chain& chain) { return chain.steps(); });
  pay(ratings_, [](const Chain& chain) { return chain.kernel().ratings(); });
  pay(estimates_, [](const Chain& chain) { return chain.kernel().estimates(); });
}

}  // namespace primejump
