#include <primejump/samplers/ensemble.hpp>

#include <algorithm>
#include <unordered_set>

#include <tbb/parallel_for_each.h>

namespace primejump {

Ensemble::Ensemble(const Target& target, const Model& start, const EnsembleOptions& options)
    : target_(target),
      trace_capacity_(options.trace_capacity),
      ladder_(options.temper ? initial_ladder() : Ladder{1}) {
  for (int index = 0; index < options.chains; ++index) {
    chains_.emplace_back(target, start, ladder_, Random(options.seed, options.purpose, index));
  }
  if (options.disperse) {
    tbb::parallel_for_each(chains_, [](Chain& chain) { chain.disperse(); });
  }
  restart();
}

void Ensemble::restart() {
  for (Chain& chain : chains_) {
    chain.restart_trace(trace_capacity_);
  }
  warmup_steps_ = steps();
}

void Ensemble::run(std::int64_t steps, const std::stop_token& stop) {
  run_chains(chains_, steps / scan_steps(), stop);
  for (Chain& chain : chains_) {
    chain.step(stop.stop_requested() ? 0 : static_cast<int>(steps % scan_steps()), stop);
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
    const Walker& hottest = chain.walker(ladder_.size() - 1);
    edits += hottest.edit_count() / static_cast<double>(chains_.size());
    terms += hottest.choices().included / static_cast<double>(chains_.size());
  }
  ladder_ = tune_ladder(ladder_, previous_->counts, edits, terms);
  for (Chain& chain : chains_) {
    chain.set_ladder(ladder_);
  }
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
    models.push_back(chain.best().model);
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
  const int edits = std::max(chains_.front().walker(0).edit_count(), Chain::steps_per_rung);
  return edits * std::ssize(ladder_);
}

std::int64_t Ensemble::steps() const {
  return std::ranges::min_element(chains_, {}, &Chain::steps)->steps();
}

double Ensemble::cost() const {
  constexpr double recalled_step = 0.03;
  double total = 0;
  for (const Chain& chain : chains_) {
    total += (recalled_step * static_cast<double>(chain.steps())) +
             (static_cast<double>(chain.ratings()) * edit_cost(target_, chain.best().model));
  }
  return total;
}

}  // namespace primejump
