#include <primejump/samplers/chain.hpp>

#include <algorithm>
#include <cmath>

namespace primejump {
namespace {

constexpr std::size_t least_memory = 1U << 10U;
constexpr std::size_t most_memory = 1U << 18U;

}  // namespace

Chain::Chain(const Target& target, const Model& start, const Ladder& ladder, Random random)
    : target_(target),
      random_(std::move(random)),
      coldness_{1},
      memory_(least_memory),
      best_(score_model(target, start)) {
  auto walker = make_walker(target, start);
  const Rating rating = walker->rate();
  replicas_.push_back({.walker = std::move(walker), .rating = rating});
  set_ladder(ladder);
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
    note_best(replica);
  }
}

void Chain::set_ladder(const Ladder& ladder) {
  std::vector<Replica> replicas;
  for (const double temperature : ladder) {
    const auto nearest = std::ranges::min_element(
        coldness_, {}, [=](double coldness) { return std::abs(std::log(coldness * temperature)); });
    const Replica& source = replicas_[nearest - coldness_.begin()];
    replicas.push_back(
        {.walker = make_walker(target_, source.walker->model()), .rating = source.rating});
  }
  replicas_ = std::move(replicas);
  coldness_.resize(ladder.size());
  std::ranges::transform(ladder, coldness_.begin(), [](double value) { return 1 / value; });
  counts_.assign(ladder.size(), {});
}

void Chain::set_target(const Target& target) {
  target_ = target;
  for (Replica& replica : replicas_) {
    replica.walker = make_walker(target, replica.walker->model());
    replica.rating = replica.walker->rate();
  }
  std::ranges::fill(memory_, Memory{});
  best_ = score_model(target, best_.model);
}

void Chain::restart_trace(std::size_t capacity) {
  trace_ = Trace(capacity);
  trace_.offer(*replicas_.front().walker, replicas_.front().rating);
  counts_.assign(replicas_.size(), {});
}

void Chain::scan(const std::stop_token& stop) {
  for (std::size_t rung = 0; rung < replicas_.size(); ++rung) {
    advance(rung, steps_per_rung, stop);
  }
  swap_rungs();
  trace_.offer(*replicas_.front().walker, replicas_.front().rating);
}

void Chain::step(int count, const std::stop_token& stop) { advance(0, count, stop); }

void Chain::advance(std::size_t rung, int count, const std::stop_token& stop) {
  Replica& replica = replicas_[rung];
  Walker& walker = *replica.walker;
  RungCounts& counts = counts_[rung];
  const double coldness = coldness_[rung];
  int made = 0;
  for (; made < count; ++made) {
    const int edit = random_.below(walker.edit_count() + 1);
    if (edit == walker.edit_count()) {
      ++counts.outside;
      continue;
    }
    const std::uint64_t key = walker.key_after(edit);
    const Memory& memory = memory_[key & (memory_.size() - 1)];
    if (memory.key != key && stop.stop_requested()) {
      break;
    }
    const Rating proposed = memory.key == key ? memory.rating : rate_and_remember(replica, edit);
    if (proposed.log_evidence == log_zero) {
      ++(proposed.is_oversized() ? counts.oversized : counts.outside);
    } else if (random_.accept(log_acceptance(replica.rating, proposed, coldness))) {
      walker.apply(edit);
      replica.rating = proposed;
      ++counts.accepted;
      note_best(replica);
    }
  }
  counts.proposals += made;
  steps_ += made;
}

// Even and odd pairs take turns, which carries a model along the ladder without diffusing.
void Chain::swap_rungs() {
  for (std::size_t rung = scans_++ % 2; rung + 1 < replicas_.size(); rung += 2) {
    Replica& colder = replicas_[rung];
    Replica& hotter = replicas_[rung + 1];
    ++counts_[rung].swaps_proposed;
    if (random_.accept((coldness_[rung] - coldness_[rung + 1]) *
                       (hotter.rating.log_evidence - colder.rating.log_evidence))) {
      std::swap(colder, hotter);
      ++counts_[rung].swaps_accepted;
    }
  }
}

Rating Chain::rate_and_remember(Replica& replica, int edit) {
  if (++ratings_ > std::ssize(memory_) / 8 && memory_.size() < most_memory) {
    // Each entry is valid in both halves, and one of the two is its new slot.
    const auto half = std::ssize(memory_);
    memory_.resize(2 * half);
    std::copy_n(memory_.begin(), half, memory_.begin() + half);
  }
  const Memory memory{.key = replica.walker->key_after(edit),
                      .rating = replica.walker->rate_after(edit, replica.rating)};
  memory_[memory.key & (memory_.size() - 1)] = memory;
  return memory.rating;
}

void Chain::note_best(const Replica& replica) {
  // The margin keeps rounding from passing the same model off as a better one.
  if (replica.rating.log_posterior() > best_.log_posterior() + score_rounding) {
    best_ = {.model = replica.walker->model(),
             .log_evidence = replica.rating.log_evidence,
             .log_prior = replica.rating.log_prior};
    milestones_.push_back({.time = std::chrono::steady_clock::now(),
                           .log_evidence = best_.log_evidence,
                           .log_posterior = best_.log_posterior()});
  }
}

}  // namespace primejump
