#include <primejump/samplers/kernel.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "proposals.hpp"

namespace primejump {
namespace {

constexpr std::size_t least_slots = 1U << 10U;
constexpr std::size_t most_slots = 1U << 20U;
// With more edits than this, models seldom recur, and local scores are quicker than a memory.
constexpr std::size_t most_remembered_local_edits = 100;
// Estimates are discounted, and can never quite bar the way, since they are sometimes far off.
constexpr double trust = 0.8;
constexpr double log_least_pass = -9;

std::uint64_t estimate_key(std::uint64_t from, std::uint64_t to) { return mix_bits(from) ^ to; }

// A model that is too large to hold may have more cliques around an edge than can be listed.
template <class Proposal>
std::optional<double> estimate_from(const Probe& probe, const Proposal& proposal, bool backwards) {
  if (!probe.is_holding()) {
    return std::nullopt;
  }
  Change change = proposal.change();
  change.removes = change.removes != backwards;
  return probe.estimate(change);
}

void count_refusal(const Rating& proposed, RungCounts& counts) {
  ++(proposed.is_oversized() ? counts.oversized : counts.outside);
}

/// The log of the probability that an edit passes the screen of delayed acceptance, given the
/// estimate of its log evidence ratio and a guess at its log prior ratio.
double log_screen_pass(std::optional<double> estimate, double coldness, double log_prior_ratio) {
  return estimate
             ? std::clamp(trust * ((coldness * *estimate) + log_prior_ratio), log_least_pass, 0.0)
             : 0;
}

}  // namespace

template <class Value>
template <class Compute>
inline Value Kernel::Memory<Value>::recall(std::uint64_t key, Compute compute) {
  if (const Slot& slot = slots[key & (slots.size() - 1)]; slot.key == key) [[likely]] {
    return slot.value;
  }
  if (++misses > std::ssize(slots) / 8 && 2 * slots.size() <= most_slots) {
    // Each entry is valid in both halves, and one of the two is its new slot.
    const auto half = std::ssize(slots);
    slots.resize(2 * half);
    std::copy_n(slots.begin(), half, slots.begin() + half);
  }
  return (slots[key & (slots.size() - 1)] = {key, compute()}).value;
}

Kernel::Kernel(const Target& target, std::size_t bytes, std::size_t tally_slots)
    : bytes_(bytes), tally_(tally_slots) {
  ratings_.most_slots = std::min(most_slots, bytes / 3 / sizeof(ratings_.slots[0]));
  estimates_.most_slots = ratings_.most_slots;
  set_target(target);
}

void Kernel::set_target(const Target& target) {
  target_ = target;
  remembers_ratings_ = !rates_locally(target) || target.prior->kind() == ModelPrior::Kind::custom ||
                       target.space->free_edges().size() <= most_remembered_local_edits;
  ratings_.slots.assign(least_slots, {});
  estimates_.slots.assign(least_slots, {});
  spare_.reset();
  spare_key_.reset();
  landing_ = target.latent != nullptr ? make_walker(target) : nullptr;
  if (target.latent != nullptr && !first_latent_) {
    first_latent_ = target.latent->make_latent(2 * bytes_ / 3);
  }
  set_moves(moves_);
}

void Kernel::set_moves(Moves moves) {
  moves_ = std::move(moves);
  if (moves_.screens && !spare_) {
    spare_ = target_.score->score().make_probe(bytes_ / 3);
  }
}

inline Rating Kernel::rate(Replica& replica, int edit) {
  const auto compute = [&] { return replica.walker->rate_after(edit, replica.rating); };
  if (remembers_ratings_) {
    return ratings_.recall(replica.walker->key_after(edit), compute);
  }
  ++ratings_.misses;
  return compute();
}

inline double Kernel::log_ratio(const Step& step, int edit, const Rating& proposed) const {
  double result = log_acceptance(step.replica.rating, proposed, step.coldness);
  if (moves_.term_penalty > 0 && step.coldness < 1) {
    const Walker& walker = *step.replica.walker;
    const double penalty = (1 - step.coldness) *
                           (moves_.edge_penalty + (moves_.term_penalty * walker.term_count(edit)));
    result += walker.removes(edit) ? penalty : -penalty;
  }
  return result;
}

inline bool Kernel::try_edit(const Step& step, int edit, double hastings, double log_ratio_so_far) {
  Replica& replica = step.replica;
  const Rating proposed = rate(replica, edit);
  if (proposed.log_evidence == log_zero) {
    count_refusal(proposed, step.counts);
    return false;
  }
  if (!step.random.accept(log_ratio_so_far + log_ratio(step, edit, proposed) +
                          (hastings == 1 ? 0 : std::log(hastings)))) {
    return false;
  }
  replica.walker->apply(edit);
  replica.rating = proposed;
  return true;
}

// Two edits are judged together. The model between them is the same on the way back.
bool Kernel::try_nearby(const Step& step) {
  Replica& replica = step.replica;
  const auto move = replica.walker->propose_nearby(step.random);
  if (!move) {
    ++step.counts.outside;
    return false;
  }
  if (!move->then) {
    return try_edit(step, move->edit, move->hastings);
  }
  const Rating start = replica.rating;
  const Rating between = rate(replica, move->edit);
  if (between.log_evidence == log_zero) {
    count_refusal(between, step.counts);
    return false;
  }
  const double first_log_ratio = log_ratio(step, move->edit, between);
  const int undo = replica.walker->apply(move->edit);
  replica.rating = between;
  if (try_edit(step, *move->then, move->hastings, first_log_ratio)) {
    return true;
  }
  replica.walker->apply(undo);
  replica.rating = start;
  return false;
}

Probe& Kernel::probe_of(Replica& replica) {
  if (!replica.probe) {
    replica.probe = spare_->sibling();
  }
  if (const std::uint64_t key = replica.walker->key(); replica.probe_key != key) {
    ++ratings_.misses;
    replica.probe->hold(replica.walker->model(), nullptr, {});
    replica.probe_key = key;
  }
  return *replica.probe;
}

template <class Proposal>
std::optional<double> Kernel::hold_neighbour(Replica& replica, const Proposal& proposal) {
  const Probe& present = probe_of(replica);
  spare_key_ = proposal.key();
  return present.is_holding() ? spare_->hold(proposal.model(), &present, proposal.change())
                              : spare_->hold(proposal.model(), nullptr, {});
}

// Delayed acceptance (Christen and Fox, 2005): the second stage undoes the screen's bias.
template <class Proposal>
bool Kernel::try_screened(const Step& step, const Proposal& proposal) {
  Replica& replica = step.replica;
  const std::uint64_t from = replica.walker->key();
  const std::uint64_t key = proposal.key();
  const double log_prior_guess = proposal.growth() * (moves_.log_prior_odds - moves_.threshold);
  const auto estimate = [&] { return estimate_from(probe_of(replica), proposal, false); };
  const double log_pass = log_screen_pass(estimates_.recall(estimate_key(from, key), estimate),
                                          step.coldness, log_prior_guess);
  if (!step.random.accept(log_pass)) {
    return false;
  }
  const Rating proposed = ratings_.recall(
      key, [&] { return proposal.rate(replica.rating, hold_neighbour(replica, proposal)); });
  if (proposed.log_evidence == log_zero) {
    count_refusal(proposed, step.counts);
    return false;
  }
  // The way back passes with probability at most 1, which may already be too little.
  const double margin = log_acceptance(replica.rating, proposed, step.coldness) +
                        proposal.log_hastings(replica.rating, proposed) -
                        (proposal.growth() * moves_.threshold) - log_pass +
                        step.random.exponential();
  const auto estimate_back = [&] {
    if (spare_key_ != key) {
      ++ratings_.misses;
      hold_neighbour(replica, proposal);
    }
    return estimate_from(*spare_, proposal, true);
  };
  if (margin < 0 ||
      margin + log_screen_pass(estimates_.recall(estimate_key(key, from), estimate_back),
                               step.coldness, -log_prior_guess) <
          0) {
    return false;
  }
  proposal.apply();
  replica.rating = proposed;
  if (spare_key_ == key && replica.probe) {
    std::swap(spare_, replica.probe);
    std::swap(spare_key_, replica.probe_key);
  }
  return true;
}

bool Kernel::try_screened_edit(const Step& step, int edit) {
  if (!step.replica.walker->allows(edit)) {
    ++step.counts.outside;
    return false;
  }
  return try_screened(step, EditProposal(*step.replica.walker, edit));
}

bool Kernel::try_jump(const Step& step, int edit) {
  Replica& replica = step.replica;
  const Rating proposed = rate(replica, edit);
  if (proposed.log_evidence == log_zero) {
    count_refusal(proposed, step.counts);
    return false;
  }
  const double needed = -step.random.exponential() - log_acceptance(replica.rating, proposed, 1);
  const Latent::Jump jump = replica.latent->jump(*replica.walker, edit, needed, step.random);
  step.counts.oversized += jump == Latent::Jump::oversized ? 1 : 0;
  if (jump != Latent::Jump::accepted) {
    return false;
  }
  replica.walker->apply(edit);
  replica.rating = proposed;
  return true;
}

bool Kernel::try_leap(const Step& step) {
  Replica& replica = step.replica;
  const Leap& leap = moves_.leaps->draw(step.random);
  const auto land = [&] {
    const std::optional<Model> model = leap.applied_to(replica.walker->model(), *target_.space);
    if (model) {
      landing_->reset(*model);
    }
    return model.has_value();
  };
  // They are dear, and only the first rung's models taught them.
  const Rating proposed =
      step.coldness < 1 ? Rating() : ratings_.recall(replica.walker->key() ^ leap.key, [&] {
        return land() ? landing_->rate() : Rating();
      });
  if (proposed.log_evidence == log_zero) {
    count_refusal(proposed, step.counts);
    return false;
  }
  const double needed =
      replica.rating.log_posterior() - proposed.log_posterior() - step.random.exponential();
  const auto destination = [&]() -> const Walker& {
    land();
    return *landing_;
  };
  if (replica.latent->leap(*replica.walker, replica.walker->key() ^ leap.key, destination, needed,
                           step.random) != Latent::Jump::accepted) {
    return false;
  }
  replica.walker->assign(destination());
  replica.rating = proposed;
  return true;
}

inline bool Kernel::try_special(const Step& step) {
  if (first_latent_) {
    return try_leap(step);
  }
  return moves_.screens ? try_merge(step, moves_.triangles) : try_nearby(step);
}

inline bool Kernel::try_single(const Step& step, int edit) {
  if (first_latent_) {
    return try_jump(step, edit);
  }
  return moves_.screens ? try_screened_edit(step, edit) : try_edit(step, edit);
}

void Kernel::update_latent(const Step& step) {
  Replica& replica = step.replica;
  if (!replica.latent) {
    replica.latent = first_latent_->sibling();
  }
  replica.latent->update(*replica.walker, step.coldness, step.random);
}

bool Kernel::try_merge(const Step& step, const std::vector<VariableSet>& sets) {
  Replica& replica = step.replica;
  const auto proposal = MergeProposal::draw(*replica.walker, target_.space->kind(),
                                            sets[step.random.below(static_cast<int>(sets.size()))],
                                            *moves_.guide, step.random);
  if (!proposal) {
    ++step.counts.outside;
    return false;
  }
  if (moves_.screens) {
    return try_screened(step, *proposal);
  }
  const Rating proposed =
      ratings_.recall(proposal->key(), [&] { return proposal->rate(replica.rating, {}); });
  if (proposed.log_evidence == log_zero) {
    count_refusal(proposed, step.counts);
    return false;
  }
  if (!step.random.accept(log_acceptance(replica.rating, proposed, step.coldness) +
                          proposal->log_hastings(replica.rating, proposed))) {
    return false;
  }
  proposal->apply();
  replica.rating = proposed;
  return true;
}

int Kernel::advance(Replica& replica, double coldness, int count, Random& random,
                    RungCounts& counts, const std::stop_token& stop) {
  const Step step{.replica = replica, .coldness = coldness, .random = random, .counts = counts};
  const Walker& walker = *replica.walker;
  const Focus& focus = *moves_.focus;
  // One random word makes all three choices.
  constexpr unsigned share_bits = 12;
  const auto special_limit = static_cast<std::uint64_t>(moves_.special_share * (1U << share_bits));
  const auto guided_limit =
      special_limit +
      static_cast<std::uint64_t>(std::ceil(moves_.guided_share * (1U << share_bits)));
  int made = 0;
  bool accepted = false;
  for (; made < count && !accepted && !stop.stop_requested(); ++made) {
    if (first_latent_) {
      update_latent(step);
    }
    const std::uint64_t word = random();
    if (const std::uint64_t kind = (word >> Focus::random_bits) & ((1U << share_bits) - 1);
        kind < guided_limit) {
      accepted = kind < special_limit ? try_special(step) : try_merge(step, moves_.guide->sets);
      continue;
    }
    constexpr unsigned edit_bits = 40;
    const auto edit =
        static_cast<int>(((word >> (64 - edit_bits)) * (walker.edit_count() + 1)) >> edit_bits);
    if (edit == walker.edit_count()) {
      ++counts.outside;
      continue;
    }
    const std::uint64_t edit_key = walker.key_after(edit) ^ walker.key();
    if (!focus.admits(edit_key, word)) {
      ++counts.passed_over;
      continue;
    }
    accepted = try_single(step, edit);
    tally_.note(edit_key, accepted);
  }
  counts.proposals += made;
  counts.accepted += accepted ? 1 : 0;
  return made;
}

}  // namespace primejump
