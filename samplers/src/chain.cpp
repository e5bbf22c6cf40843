#include <primejump/samplers/chain.hpp>

#include <algorithm>
#include <cmath>

namespace primejump {
namespace {

Replica replica_at(const Target& target, const Model& model) {
  auto walker = make_walker(target, model);
  const Rating rating = walker->rate();
  return {.walker = std::move(walker), .rating = rating};
}

void copy_model(const Replica& from, Replica& to) {
  to.walker->assign(*from.walker);
  to.rating = from.rating;
}

}  // namespace

Chain::Chain(const Target& target, const Model& start, Random random, const ChainOptions& options)
    : target_(target),
      random_(std::move(random)),
      kernel_(target, options.cache_bytes, options.tally_slots),
      mover_(target, options.moves),
      snapshot_capacity_(options.snapshots),
      best_(replica_at(target, start)),
      milestones_{{.time = std::chrono::steady_clock::now(),
                   .log_evidence = best_.rating.log_evidence,
                   .log_posterior = best_.rating.log_posterior()}} {
  replicas_.push_back(replica_at(target, start));
}

void Chain::disperse() {
  // Dense starts take chains far from the posterior, and their components are slow to score.
  const int most_terms = std::min(3 * target_.space->variable_count() / 2, 12);
  for (Replica& replica : replicas_) {
    Walker& walker = *replica.walker;
    for (int tries = random_.below(most_terms + 1); tries > 0 && walker.edit_count() > 0; --tries) {
      const int edit = random_.below(walker.edit_count());
      if (walker.removes(edit)) {
        continue;
      }
      if (const Rating rating = walker.rate_after(edit, replica.rating);
          rating.log_evidence != log_zero) {
        walker.apply(edit);
        replica.rating = rating;
      }
    }
  }
}

void Chain::set_ladder(const Ladder& ladder) {
  std::vector<Replica> replicas;
  for (const double temperature : ladder) {
    const auto nearest = std::ranges::min_element(
        coldness_, {}, [=](double coldness) { return std::abs(std::log(coldness * temperature)); });
    const auto rung = static_cast<std::size_t>(nearest - coldness_.begin());
    if (replicas_[rung].walker) {
      replicas.push_back(std::move(replicas_[rung]));
    } else {
      // The rung before this one took it.
      Replica copy{.walker = make_walker(target_), .rating = {}};
      copy_model(replicas.back(), copy);
      replicas.push_back(std::move(copy));
    }
  }
  replicas_ = std::move(replicas);
  coldness_.resize(ladder.size());
  std::ranges::transform(ladder, coldness_.begin(), [](double value) { return 1 / value; });
  counts_.assign(ladder.size(), {});
}

void Chain::set_target(const Target& target) {
  target_ = target;
  kernel_.set_target(target);
  mover_.set_target(target);
  for (Replica& replica : replicas_) {
    auto latent = std::move(replica.latent);
    replica = replica_at(target, replica.walker->model());
    replica.latent = std::move(latent);
  }
  best_ = replica_at(target, best_.walker->model());
}

void Chain::move_to(const Model& model) {
  for (Replica& replica : replicas_) {
    replica = replica_at(target_, model);
  }
  note_if_best(replicas_.front());
}

void Chain::return_to_best(double margin) {
  if (replicas_.front().rating.log_posterior() < best_.rating.log_posterior() - margin) {
    copy_model(best_, replicas_.front());
  }
}

void Chain::restart_trace(Trace trace) {
  trace_ = std::move(trace);
  const Replica& drawn = follower_ ? follower_->replica() : replicas_.front();
  trace_.offer(*drawn.walker, drawn.rating);
  if (follower_) {
    follower_->retune(kernel_.moves(), scan_steps());
  }
  constexpr std::size_t most_monitored = 2048;
  latent_trace_ = {.snapshots = decltype(LatentTrace::snapshots)(snapshot_capacity_),
                   .monitored = Thinned<double>(snapshot_capacity_ > 0 ? most_monitored : 0)};
  counts_.assign(replicas_.size(), {});
  mover_.restart_counts();
}

// Where new models take a fit, this costs little if the first rung is stuck, and otherwise keeps a
// ladder that is not needed from taking most of the time.
int Chain::first_rung_steps() const {
  constexpr int weight = 3;
  const int hotter = static_cast<int>(replicas_.size()) - 1;
  return kernel_.moves().steps_per_rung *
         (rates_locally(target_) && target_.latent == nullptr ? 1 : std::max(weight * hotter, 1));
}

void Chain::scan(const std::stop_token& stop) {
  const int turn = kernel_.moves().steps_per_rung;
  int left = first_rung_steps();
  // Where models count by their visits alone, one draw a scan would waste most of the first rung.
  for (; target_.latent != nullptr && left > turn && !stop.stop_requested(); left -= turn) {
    advance(0, turn, stop);
    record();
  }
  for (std::size_t rung = 0; rung < replicas_.size(); ++rung) {
    advance(rung, rung == 0 ? left : turn, stop);
  }
  if (stop.stop_requested()) {
    return;
  }
  swap_rungs();
  if (follower_) {
    follower_->follow(replicas_.front(), random_, stop);
  }
  record();
}

inline void Chain::record() {
  const Replica& drawn = follower_ ? follower_->replica() : replicas_.front();
  trace_.offer(*drawn.walker, drawn.rating);
  const auto keep = [&](const auto& holder) {
    latent_trace_.snapshots.offer([&] {
      return std::make_shared<const Snapshot>(Snapshot{drawn.walker->model(), holder.values()});
    });
    latent_trace_.monitored.offer([&] { return holder.monitored(); });
  };
  if (follower_) {
    keep(*follower_);
  } else if (drawn.latent) {
    keep(*drawn.latent);
  }
}

void Chain::step(int count, const std::stop_token& stop) { advance(0, count, stop); }

// Which steps go to users' moves does not depend on the model, so they can all come first.
int Chain::make_custom_steps(std::size_t rung, int count, const std::stop_token& stop) {
  int made = 0;
  for (; count > 0 && !stop.stop_requested(); --count) {
    if (mover_.step(replicas_[rung], coldness_[rung], random_, rung == 0)) {
      ++made;
      ++steps_;
      note_if_best(replicas_[rung]);
    }
  }
  return made;
}

void Chain::advance(std::size_t rung, int count, const std::stop_token& stop) {
  if (!mover_.empty()) [[unlikely]] {
    count -= make_custom_steps(rung, count, stop);
  }
  Replica& replica = replicas_[rung];
  for (int made = 1; count > 0 && made > 0; count -= made) {
    made = kernel_.advance(replica, coldness_[rung], count, random_, counts_[rung], stop);
    steps_ += made;
    note_if_best(replica);
  }
}

// Even and odd pairs take turns, which carries a model along the ladder without diffusing.
void Chain::swap_rungs() {
  for (std::size_t rung = scans_++ % 2; rung + 1 < replicas_.size(); rung += 2) {
    Replica& colder = replicas_[rung];
    Replica& hotter = replicas_[rung + 1];
    ++counts_[rung].swaps_proposed;
    const auto gain_from_cooling = [&](const Replica& replica) {
      return replica.latent ? replica.latent->log_tempered(coldness_[rung]) -
                                  replica.latent->log_tempered(coldness_[rung + 1])
                            : (coldness_[rung] - coldness_[rung + 1]) * replica.rating.log_evidence;
    };
    if (random_.accept(gain_from_cooling(hotter) - gain_from_cooling(colder))) {
      std::swap(colder, hotter);
      ++counts_[rung].swaps_accepted;
    }
  }
}

inline void Chain::note_if_best(const Replica& replica) {
  // The margin keeps rounding from passing the same model off as a better one.
  if (replica.rating.log_posterior() <= best_.rating.log_posterior() + score_rounding) [[likely]] {
    return;
  }
  copy_model(replica, best_);
  const auto now = std::chrono::steady_clock::now();
  constexpr int resolution = 100;
  if (milestones_.size() > 2 &&
      resolution * (now - milestones_.rbegin()[1].time) < now - milestones_.front().time) {
    milestones_.pop_back();
  }
  milestones_.push_back({.time = now,
                         .log_evidence = best_.rating.log_evidence,
                         .log_posterior = best_.rating.log_posterior()});
}

}  // namespace primejump
