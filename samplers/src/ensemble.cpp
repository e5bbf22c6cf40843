#include <primejump/samplers/ensemble.hpp>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <tbb/parallel_for_each.h>

#include <primejump/samplers/explore.hpp>
#include <primejump/samplers/hidden_terms.hpp>

namespace primejump {

Ensemble::Ensemble(const Target& target, const Model& start, const EnsembleOptions& options)
    : target_(target),
      options_(options),
      start_log_evidence_(score_model(target, start).log_evidence),
      tuner_(*target.space) {
  for (int index = 0; index < options.chains; ++index) {
    chains_.emplace_back(target, start, Random(options.seed, options.purpose, index),
                         ChainOptions{.cache_bytes = options.cache_bytes / options.chains,
                                      .tally_slots = tuner_.tally_slots(),
                                      .snapshots = options.snapshots,
                                      .moves = options.moves});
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
    chain.restart_trace(Trace(options_.trace_capacity));
  }
  warmup_steps_ = steps();
  warmup_cost_ = cost();
}

void Ensemble::set_ladder(const Ladder& ladder) {
  ladder_ = ladder;
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.set_ladder(ladder); });
}

void Ensemble::set_moves(const Moves& moves) {
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.kernel().set_moves(moves); });
}

void Ensemble::tune_moves(std::span<const Trace> traces) {
  tuner_.tune(target_, chains_, traces);
  set_moves(tuner_.moves());
}

void Ensemble::move_chain(std::size_t chain, const Model& model) {
  chains_[chain].move_to(model);
  restart();
}

void Ensemble::add_leaps_to_hidden_terms(const Target& judge, const std::stop_token& stop) {
  for (const VariableSet& term : find_hidden_terms(judge, stop)) {
    for (const Chain& chain : chains_) {
      const Model present = chain.replica(0).walker->model();
      if (const auto other =
              present.contains(term) ? std::nullopt : model_with(*target_.space, present, term)) {
        tuner_.add_leap(present, *other, target_.space->kind());
      }
    }
  }
  tune_moves();
  restart();
}

void Ensemble::add_followers(const std::function<std::unique_ptr<Follower>(const Model&)>& make) {
  tbb::parallel_for_each(
      chains_, [&](Chain& chain) { chain.set_follower(make(chain.replica(0).walker->model())); });
  restart();
}

double Ensemble::cost() const {
  double total = tuner_.cost();
  for (const Chain& chain : chains_) {
    total += chain.mover().cost() + (chain.follower() != nullptr ? chain.follower()->cost() : 0);
  }
  return total;
}

void Ensemble::set_guide(std::shared_ptr<const Guide> guide) {
  tuner_.set_guide(std::move(guide));
  tune_moves();
}

void Ensemble::expect(std::int64_t steps) {
  std::ranges::for_each(chains_, [&](Chain& chain) { chain.trace().expect(steps / scan_steps()); });
}

void Ensemble::run(std::int64_t steps, const std::stop_token& stop) {
  run_chains(chains_, steps / scan_steps(), stop);
  if (const auto rest = static_cast<int>(steps % scan_steps()); rest > 0) {
    tbb::parallel_for_each(chains_, [&](Chain& chain) { chain.step(rest, stop); });
  }
  tuner_.count_cost(chains_);
}

bool Ensemble::start_round() {
  previous_ = round();
  // The best of earlier rounds stay, since a mode that was met once may not be met in every round.
  sort_best_first(warmup_models_);
  warmup_models_.resize(std::min(warmup_models_.size(), options_.trace_capacity));
  std::unordered_set<std::uint64_t> seen;
  std::ranges::for_each(warmup_models_,
                        [&](const ScoredModel& scored) { seen.insert(scored.model.hash()); });
  const auto keep = [&](const ScoredModel& scored) {
    if (seen.insert(scored.model.hash()).second) {
      warmup_models_.push_back(scored);
    }
  };
  std::ranges::for_each(best_models(), keep);
  std::ranges::for_each(std::exchange(modes_, {}), keep);
  for (const Trace& trace : previous_->traces) {
    std::ranges::for_each(trace.models(), keep);
  }

  double edits = 0;
  double terms = 0;
  for (const Chain& chain : chains_) {
    const Walker& hottest = *chain.replica(ladder_.size() - 1).walker;
    edits += hottest.edit_count() / static_cast<double>(chains_.size());
    terms += hottest.choices().included / static_cast<double>(chains_.size());
  }
  // Rungs that could each make only a few sweeps would leave every one of them unsettled.
  constexpr double least_sweeps = 100;
  const double sweeps =
      static_cast<double>(round_steps() * std::ssize(ladder_)) / static_cast<double>(sweep_steps());
  const double affordable = options_.budget * sweeps / (least_sweeps * (cost() - warmup_cost_ + 1));
  LadderNeeds needs{.edits = edits,
                    .terms = terms,
                    .least_top = least_top_,
                    .affordable_rungs = affordable,
                    .spares_lively_terms = tuner_.moves().screens};
  if (target_.latent != nullptr) {
    needs.most_top = target_.latent->traits().hottest;
  }
  set_ladder(tune_ladder(ladder_, previous_->counts, needs));
  tune_moves(previous_->traces);
  restart();
  return ladder_.back() > 1.5 * previous_->ladder.back();
}

void Ensemble::start_round(const Target& target, std::vector<ScoredModel> found) {
  start_round();
  target_ = target;
  for (Chain& chain : chains_) {
    chain.set_target(target);
  }
  warmup_models_ = std::move(found);
  restart();
}

Round Ensemble::round() const {
  Round result{.target = target_,
               .ladder = ladder_,
               .traces = {},
               .latent_traces = {},
               .counts = std::vector<RungCounts>(ladder_.size()),
               .warmup_models = warmup_models_,
               .warmup_steps = warmup_steps_,
               .is_screened = tuner_.moves().screens};
  for (const Chain& chain : chains_) {
    result.traces.push_back(chain.trace());
    result.latent_traces.push_back(chain.latent_trace());
    for (std::size_t rung = 0; rung < ladder_.size(); ++rung) {
      result.counts[rung] += chain.counts()[rung];
    }
    result.move_counts.resize(options_.moves.size());
    for (std::size_t move = 0; const auto& [name, proposals, accepted] : chain.mover().counts()) {
      MoveCounts& sum = result.move_counts[move++];
      sum = {name, sum.proposals + proposals, sum.accepted + accepted};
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
  models.reserve(chains_.size());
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
  std::ranges::sort(all, {}, &Milestone::time);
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
  const int steps_per_rung = tuner_.moves().steps_per_rung;
  const int edits = std::max(chains_.front().replica(0).walker->edit_count(), steps_per_rung);
  return edits * scan_steps() / steps_per_rung;
}

std::int64_t Ensemble::steps() const {
  return std::ranges::min_element(chains_, {}, &Chain::steps)->steps();
}

}  // namespace primejump
