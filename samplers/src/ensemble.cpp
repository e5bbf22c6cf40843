#include <primejump/samplers/ensemble.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>
#include <utility>

#include <tbb/parallel_for_each.h>

namespace primejump {

namespace {

// In a space with fewer edges than this, plain edits mix well and nearly all can be recalled.
constexpr std::size_t least_wide_edges = 40;
// Below this cost of a rating, a screen would cost about as much as it saves.
constexpr double least_screened_cost = 12;
constexpr double most_probe_ratio = 8;
constexpr int annealing_stages = 64;
double knob(const char* name, double value) { return getenv(name) ? atof(getenv(name)) : value; }

bool is_wide(const Target& target) { return target.space->free_edges().size() >= least_wide_edges; }

std::size_t tally_slots(const Target& target) {
  const std::size_t per_edge = target.space->kind() == Space::hierarchical ? 32 : 16;
  return is_wide(target) && knob("FOCUS", 1)
             ? std::min<std::size_t>(std::bit_ceil(per_edge * target.space->free_edges().size()),
                                     1U << 20U)
             : 0;
}

/// The mean cost of rating a neighbour of the model, over a few of them.
double neighbour_cost(const Target& target, const Model& model) {
  if (rates_locally(target) || target.score == nullptr) {
    return edit_cost(target, model);
  }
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

Ensemble::Ensemble(const Target& target, const Model& start, const EnsembleOptions& options)
    : target_(target),
      trace_capacity_(options.trace_capacity),
      steps_per_rung_(static_cast<int>(
          std::clamp<std::size_t>(target.space->free_edges().size() / 4, 8, 1U << 14U))),
      tally_(tally_slots(target)) {
  for (int index = 0; index < options.chains; ++index) {
    chains_.emplace_back(target, start, Random(options.seed, options.purpose, index),
                         ChainOptions{.steps_per_rung = steps_per_rung_,
                                      .cache_bytes = options.cache_bytes / options.chains,
                                      .tally_slots = tally_slots(target)});
  }
  set_ladder(options.temper ? initial_ladder() : Ladder{1});
  if (options.disperse) {
    tbb::parallel_for_each(chains_, [](Chain& chain) { chain.disperse(); });
  }
  tune_moves();
  restart();
}

void Ensemble::restart() {
  for (Chain& chain : chains_) {
    chain.restart_trace(Trace(trace_capacity_));
  }
  warmup_steps_ = steps();
}

void Ensemble::set_ladder(const Ladder& ladder) {
  ladder_ = ladder;
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.set_ladder(ladder); });
}

void Ensemble::tune_moves() {
  tally_.fade();
  std::ranges::for_each(chains_, [&](Chain& chain) { tally_.absorb(chain.kernel().tally()); });
  moves_.focus = std::make_shared<Focus>(tally_);

  const Model typical = chains_.front().replica(0).walker->model();
  rating_cost_ = neighbour_cost(target_, typical);
  moves_.screens = false;
  if (rates_locally(target_)) {
    constexpr double nearby_per_variable = 40;
    const auto edges = static_cast<double>(target_.space->free_edges().size());
    moves_.nearby_share =
        is_wide(target_)
            ? std::min(knob("NEAR", 0.5), nearby_per_variable * typical.variable_count() / edges)
            : 0;
  } else if (target_.score != nullptr && rating_cost_ > knob("SCREEN", least_screened_cost)) {
    const double probe_cost = target_.score->score().probe_cost(typical);
    moves_.screens = probe_cost < most_probe_ratio * rating_cost_;
    if (moves_.screens) {
      rating_cost_ = probe_cost;
      estimate_cost_ = 2 + (probe_cost / 30);
    }
  }
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.kernel().set_moves(moves_); });
}

void Ensemble::count_cost() {
  constexpr double recalled_step = 0.015;
  std::int64_t steps = 0;
  std::int64_t ratings = 0;
  std::int64_t estimates = 0;
  for (const Chain& chain : chains_) {
    steps += chain.steps();
    ratings += chain.kernel().ratings();
    estimates += chain.kernel().estimates();
  }
  const auto added = [](std::int64_t count, std::int64_t& counted) {
    return static_cast<double>(count - std::exchange(counted, count));
  };
  cost_ += (recalled_step * added(steps, counted_steps_)) +
           (rating_cost_ * added(ratings, counted_ratings_)) +
           (estimate_cost_ * added(estimates, counted_estimates_));
}

void Ensemble::run(std::int64_t steps, const std::stop_token& stop) {
  run_chains(chains_, steps / scan_steps(), stop);
  for (Chain& chain : chains_) {
    chain.step(stop.stop_requested() ? 0 : static_cast<int>(steps % scan_steps()), stop);
  }
  count_cost();
}

void Ensemble::anneal(std::int64_t steps, double top, const std::stop_token& stop) {
  const Ladder ladder = ladder_;
  for (int stage = annealing_stages - 1; stage >= 0 && !stop.stop_requested(); --stage) {
    set_ladder({std::pow(top, stage / (annealing_stages - 1.0))});
    run(steps / annealing_stages, stop);
    if (stage % 8 == 0) {
      tune_moves();
    }
  }
  std::ranges::for_each(chains_, &Chain::return_to_best);
  set_ladder(ladder);
  warmup_models_ = best_models();
  restart();
  if (getenv("DBG")) {
    fprintf(stderr, "anneal %ld top %g cost %.1f ratings %ld est %ld:", steps, top, cost_ / 1e6,
            counted_ratings_, counted_estimates_);
    for (auto& c : chains_)
      fprintf(stderr, " %.1f(%d)", c.best().rating.log_evidence,
              c.best().walker->choices().included);
    fprintf(stderr, "\n");
  }
}

bool Ensemble::start_round() {
  previous_ = round();
  warmup_models_ = best_models();
  std::unordered_set<std::uint64_t> seen;
  for (const Trace& trace : previous_->traces) {
    for (const ScoredModel& scored : trace.models()) {
      if (seen.insert(scored.model.hash()).second) {
        warmup_models_.push_back(scored.model);
      }
    }
  }

  double edits = 0;
  double terms = 0;
  for (const Chain& chain : chains_) {
    const Walker& hottest = *chain.replica(ladder_.size() - 1).walker;
    edits += hottest.edit_count() / static_cast<double>(chains_.size());
    terms += hottest.choices().included / static_cast<double>(chains_.size());
  }
  if (getenv("DBG")) {
    fprintf(stderr, "round %ld cost %.1f ratings %ld est %ld scr %d:", round_steps(), cost_ / 1e6,
            counted_ratings_, counted_estimates_, moves_.screens);
    for (auto& c : chains_)
      fprintf(stderr, " %.1f(%d)", c.best().rating.log_evidence,
              c.best().walker->choices().included);
    fprintf(stderr, " |");
    for (size_t r = 0; r < ladder_.size(); ++r)
      fprintf(stderr, " %.1f:%.3f", ladder_[r], previous_->counts[r].acceptance_rate());
    fprintf(stderr, "\n");
  }
  set_ladder(tune_ladder(ladder_, previous_->counts, edits, terms));
  tune_moves();
  restart();
  return ladder_.back() > 1.5 * previous_->ladder.back();
}

void Ensemble::start_round(const Target& target) {
  start_round();
  target_ = target;
  for (Chain& chain : chains_) {
    chain.set_target(target);
  }
  restart();
}

Round Ensemble::round() const {
  Round result{.target = target_,
               .ladder = ladder_,
               .traces = {},
               .counts = std::vector<RungCounts>(ladder_.size()),
               .warmup_models = warmup_models_,
               .warmup_steps = warmup_steps_};
  for (const Chain& chain : chains_) {
    result.traces.push_back(chain.trace());
    for (std::size_t rung = 0; rung < ladder_.size(); ++rung) {
      result.counts[rung] += chain.counts()[rung];
    }
  }
  align(result.traces);
  return result;
}

Round Ensemble::longest_round() const {
  Round present = round();
  return previous_ && previous_->traces.front().offered() > present.traces.front().offered()
             ? *previous_
             : present;
}

std::vector<Model> Ensemble::best_models() const {
  std::vector<Model> models;
  for (const Chain& chain : chains_) {
    models.push_back(chain.best().walker->model());
  }
  return models;
}

std::vector<Milestone> Ensemble::milestones() const {
  std::vector<Milestone> all;
  for (const Chain& chain : chains_) {
    all.insert(all.end(), chain.milestones().begin(), chain.milestones().end());
  }
  std::ranges::stable_sort(all, {}, &Milestone::time);
  std::vector<Milestone> records;
  for (const Milestone& milestone : all) {
    if (records.empty() ||
        milestone.log_posterior > records.back().log_posterior + score_rounding) {
      records.push_back(milestone);
    }
  }
  return records;
}

std::int64_t Ensemble::sweep_steps() const {
  const int edits = std::max(chains_.front().replica(0).walker->edit_count(), steps_per_rung_);
  return edits * std::ssize(ladder_);
}

std::int64_t Ensemble::steps() const {
  return std::ranges::min_element(chains_, {}, &Chain::steps)->steps();
}

}  // namespace primejump
