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
// In a wide space components soon grow, so a probe of this cost is kept even while they are small.
constexpr double quick_probe = 3000;
double knob(const char* name, double value) { return getenv(name) ? atof(getenv(name)) : value; }

bool is_wide_target(const Target& target) {
  return target.space->free_edges().size() >= least_wide_edges;
}

std::size_t tally_slots(const Target& target) {
  const std::size_t per_edge = target.space->kind() == Space::hierarchical ? 32 : 16;
  return is_wide_target(target) && knob("FOCUS", 1)
             ? std::min<std::size_t>(std::bit_ceil(per_edge * target.space->free_edges().size()),
                                     1U << 20U)
             : 0;
}

double log_prior_odds(const ModelPrior& prior, Choices choices) {
  return prior.log_weight(Choices{.included = choices.included + 1, .excluded = choices.excluded}) -
         prior.log_weight(Choices{.included = choices.included, .excluded = choices.excluded + 1});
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
      options_(options),
      steps_per_rung_(static_cast<int>(
          std::clamp<std::size_t>(target.space->free_edges().size() / 4, 8, 1U << 14U))),
      start_log_evidence_(score_model(target, start).log_evidence),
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

bool Ensemble::is_wide() const { return is_wide_target(target_); }

void Ensemble::restart() {
  for (Chain& chain : chains_) {
    chain.restart_trace(Trace(options_.trace_capacity));
  }
  warmup_steps_ = steps();
  warmup_cost_ = cost_;
}

void Ensemble::set_ladder(const Ladder& ladder) {
  ladder_ = ladder;
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.set_ladder(ladder); });
}

// Which penalties suit a table is not known, so they vary between chains and annealings.
void Ensemble::set_moves(bool penalises) {
  for (std::uint64_t draw = annealings_ * chains_.size(); Chain & chain : chains_) {
    Moves moves = moves_;
    if (penalises) {
      moves.edge_penalty = 0.5 * static_cast<double>(1 + (mix_bits(draw) % 4));
      moves.term_penalty = 0.02 * static_cast<double>(1U << (draw % 3));
      ++draw;
    }
    chain.kernel().set_moves(moves);
  }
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
        is_wide()
            ? std::min(knob("NEAR", 0.75), nearby_per_variable * typical.variable_count() / edges)
            : 0;
  } else if (target_.score != nullptr &&
             (is_wide() || rating_cost_ > knob("SCREEN", least_screened_cost))) {
    const double probe_cost = target_.score->score().probe_cost(typical);
    moves_.screens =
        probe_cost < std::max(most_probe_ratio * rating_cost_, is_wide() ? quick_probe : 0);
    if (moves_.screens) {
      moves_.log_prior_odds =
          log_prior_odds(*target_.prior, chains_.front().replica(0).walker->choices());
      rating_cost_ = probe_cost;
      estimate_cost_ = 2 + (probe_cost / 30);
    }
  }
  set_moves(false);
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

void Ensemble::expect(std::int64_t steps) {
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.trace().expect(steps / scan_steps()); });
}

void Ensemble::run(std::int64_t steps, const std::stop_token& stop) {
  run_chains(chains_, steps / scan_steps(), stop);
  for (Chain& chain : chains_) {
    chain.step(stop.stop_requested() ? 0 : static_cast<int>(steps % scan_steps()), stop);
  }
  count_cost();
}

bool Ensemble::start_round() {
  previous_ = round();
  warmup_models_ = best_models();
  warmup_models_.insert(warmup_models_.end(), annealed_.begin(), annealed_.end());
  std::unordered_set<std::uint64_t> seen;
  for (const Trace& trace : previous_->traces) {
    for (const ScoredModel& scored : trace.models()) {
      if (seen.insert(scored.model.hash()).second) {
        warmup_models_.push_back(scored);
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
  // Rungs that could each make only a few sweeps would leave every one of them unsettled.
  constexpr double least_sweeps = 100;
  const double sweeps = static_cast<double>(round_steps()) / std::max(edits, 1.0);
  const double affordable = options_.budget * sweeps / (least_sweeps * (cost_ - warmup_cost_ + 1));
  set_ladder(tune_ladder(
      ladder_, previous_->counts,
      {.edits = edits, .terms = terms, .least_top = least_top_, .affordable_rungs = affordable}));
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
  // What was found before has the old target's scores.
  warmup_models_ = best_models();
  annealed_.clear();
  restart();
}

Round Ensemble::round() const {
  Round result{.target = target_,
               .ladder = ladder_,
               .traces = {},
               .counts = std::vector<RungCounts>(ladder_.size()),
               .warmup_models = warmup_models_,
               .warmup_steps = warmup_steps_,
               .is_screened = moves_.screens};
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

std::vector<ScoredModel> Ensemble::best_models() const {
  std::vector<ScoredModel> models;
  for (const Chain& chain : chains_) {
    models.push_back(chain.best().scored());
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
