#include "imputation/imputing_follower.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <primejump/table/gaps.hpp>

namespace primejump {
namespace {

// Plain moves cross a lower barrier soon enough.
constexpr double least_barrier = 1.5;
constexpr double nats_per_scan = 2;
constexpr int most_scans = 8;
constexpr double cost_per_site = 0.1;

std::size_t cache_bytes(const Table& table) {
  constexpr std::size_t per_pair = 512;
  return per_pair * table.variables().size() * table.variables().size();
}

}  // namespace

ImputingFollower::Given::Given(const Target& reference, const ConjugateOptions& options,
                               const Completion& completion)
    : score(completion.table(), options),
      cache(score, std::min<std::size_t>(cache_bytes(score.table()), 1U << 24U)),
      target{.space = reference.space, .prior = reference.prior, .score = &cache} {}

ImputingFollower::ImputingFollower(const Target& reference, Completion completion, ModelPool& pool,
                                   const Model& start, std::size_t bytes)
    : reference_(reference),
      fits_(dynamic_cast<const ConjugateScore&>(reference.score->score())),
      completion_(std::move(completion)),
      given_(std::make_unique<Given>(reference, fits_.score().options(), completion_)),
      kernel_(given_->target, bytes),
      replica_{.walker = make_walker(given_->target, start), .rating = {}},
      shadow_(make_walker(reference, start)),
      pool_(&pool),
      tally_(&pool.add_tally()),
      slots_{Slot{.move = &ImputingFollower::reimpute, .share = 2.5},
             Slot{.move = &ImputingFollower::swap_models, .share = 0.3},
             Slot{.move = &ImputingFollower::swap_slowly, .share = 0.5},
             Slot{.move = &ImputingFollower::edit_slowly, .share = 1}} {
  replica_.rating = replica_.walker->rate();
  const Gaps gaps = count_gaps(completion_.incomplete());
  std::ranges::transform(gaps.missing, std::back_inserter(missing_shares_),
                         [&](double missing) { return missing / gaps.cases; });
}

double ImputingFollower::renewal_cost(const Model& model) const {
  const Table& table = given_->score.table();
  const auto rows = static_cast<double>(table.counts().size() + completion_.sites().size());
  return 30 + (0.005 * rows * table.variable_count()) + (3 * given_->cache.cost(model));
}

void ImputingFollower::retune(const Moves& moves, std::int64_t scan_steps) {
  kernel_.set_moves(moves);
  steps_ = static_cast<int>(scan_steps / 4) + 1;
  const Model model = replica_.walker->model();
  // Most steps are recalled or screened.
  const double step_cost = 0.05 + (edit_cost(reference_, model) / 10);
  scan_cost_ = step_cost * static_cast<double>(scan_steps);
  familiar_.choose(pool_->ranked(0.02 * cost_), reference_, 2 * renewal_cost(model));
  for (Slot& slot : slots_) {
    const double mean_cost = (slot.cost + renewal_cost(model)) / (slot.tries + 1);
    slot.chance = slot.share * scan_cost_ / mean_cost;
    slot.tries /= 2;
    slot.cost /= 2;
  }
  constexpr int least_imputations = 8;
  if (imputations_ >= least_imputations) {
    const double rate = (accepted_ + 0.5) / (imputations_ + 1);
    share_ = std::min(share_ * std::clamp(std::pow(rate / 0.45, 2), 0.25, 2.0), 1.0);
    imputations_ = accepted_ = 0;
  }
}

void ImputingFollower::follow(Replica& first, Random& random, const std::stop_token& stop) {
  RungCounts counts;
  for (int left = steps_; left > 0 && !stop.stop_requested();) {
    left -= kernel_.advance(replica_, 1, left, random, counts, stop);
  }
  cost_ += scan_cost_ / 4;
  for (Slot& slot : slots_) {
    if (random.uniform() < slot.chance && !stop.stop_requested()) {
      const double before = cost_;
      (this->*slot.move)(first, random);
      slot.tries += 1;
      slot.cost += cost_ - before;
    }
  }
  // Each imputation brings on that scoring.
  const double scoring = familiar_.redraw(replica_, given_->cache, random);
  slots_.front().cost += scoring;
  cost_ += scoring;
  tally_->note(*replica_.walker);
  tally_->note(*first.walker);
}

// Annealed importance sampling, whose weight is the change in the target less the changes that the
// scans made to the blends (Karagiannis and Andrieu, 2013).
bool ImputingFollower::try_passage(const Model& other, int scans, const Surrogate::Scan& scan,
                                   double log_ratio, Random& random) {
  Completion trial = completion_;
  Surrogate surrogate(replica_.walker->model(), other, trial, given_->score.table(), fits_);
  Surrogate::Scan blended = scan;
  for (int done = 0; done < scans; ++done) {
    blended.blend = (done + 1.0) / (scans + 1);
    log_ratio -= surrogate.scan(blended, random);
  }
  cost_ +=
      renewal_cost(other) + (cost_per_site * scans * scan.share * scan.variables.size() *
                             static_cast<double>(trial.sites().size()) / other.variable_count());
  auto given = std::make_unique<Given>(reference_, fits_.score().options(), trial);
  auto walker = make_walker(given->target, other);
  const Rating rating = walker->rate();
  if (!random.accept(log_ratio + rating.log_posterior() - replica_.rating.log_posterior())) {
    return false;
  }
  completion_ = std::move(trial);
  replica_ = {.walker = std::move(walker), .rating = rating};
  kernel_.set_target(given->target);
  given_ = std::move(given);
  familiar_.forget_scores();
  return true;
}

void ImputingFollower::reimpute(Replica& /*first*/, Random& random) {
  const Model model = replica_.walker->model();
  const Surrogate::Scan scan{.share = share_,
                             .variables = VariableSet::first(model.variable_count())};
  ++imputations_;
  accepted_ += try_passage(model, 1, scan, 0, random) ? 1 : 0;
}

// It is the same both ways. Imputations carry a model's terms in about the share of the cases that
// have gaps there, and a doubtful term is worth about (log n) / 2 for each parameter.
ImputingFollower::Barrier ImputingFollower::barrier_to(const Model& other) const {
  const Table& table = given_->score.table();
  const Model own = replica_.walker->model();
  Barrier barrier;
  for (const auto& [model, rival] : {std::pair(&own, &other), std::pair(&other, &own)}) {
    for (const VariableSet& generator : model->generators()) {
      if (rival->contains(generator)) {
        continue;
      }
      double missing = 0;
      std::ranges::for_each(generator, [&](int variable) { missing += missing_shares_[variable]; });
      const auto free_share = [&](int variable) { return 1 - (1 / table.cell_count({variable})); };
      barrier.height += std::min(missing, 1.0) * table.cell_count(generator) *
                        free_share(generator.front()) * free_share(generator.back()) *
                        std::log(table.total()) / 2;
      barrier.variables |= generator;
    }
  }
  return barrier;
}

bool ImputingFollower::try_crossing(const Model& other, const Barrier& barrier, double log_ratio,
                                    Random& random) {
  const int scans =
      static_cast<int>(std::min<double>(1 + (barrier.height / nats_per_scan), most_scans));
  return try_passage(other, scans, {.variables = barrier.variables}, log_ratio, random);
}

Rating ImputingFollower::rate_on_reference() {
  const Model model = replica_.walker->model();
  shadow_->reset(model);
  cost_ += model.variable_count() + edit_cost(reference_, model);
  return shadow_->rate();
}

void ImputingFollower::swap_models(Replica& first, Random& random) {
  if (first.walker->key() == replica_.walker->key()) {
    cost_ += 1;
    return;
  }
  const Rating above = rate_on_reference();
  const Model model = first.walker->model();
  auto walker = make_walker(given_->target, model);
  const Rating below = walker->rate();
  cost_ += model.variable_count() + edit_cost(reference_, model);
  if (random.accept(above.log_evidence - first.rating.log_evidence + below.log_evidence -
                    replica_.rating.log_evidence)) {
    first.walker->assign(*shadow_);
    first.rating = above;
    replica_.walker = std::move(walker);
    replica_.rating = below;
  }
}

void ImputingFollower::swap_slowly(Replica& first, Random& random) {
  const Model model = first.walker->model();
  const Barrier barrier = barrier_to(model);
  cost_ += model.variable_count();
  if (barrier.height < least_barrier) {
    return;
  }
  const Rating above = rate_on_reference();
  if (try_crossing(model, barrier, above.log_posterior() - first.rating.log_posterior(), random)) {
    first.walker->assign(*shadow_);
    first.rating = above;
  }
}

void ImputingFollower::edit_slowly(Replica& /*first*/, Random& random) {
  Walker& walker = *replica_.walker;
  const int edit = random.below(walker.edit_count() + 1);
  cost_ += 1;
  if (edit == walker.edit_count() || !walker.allows(edit)) {
    return;
  }
  const Model model = walker.model_after(edit);
  const Barrier barrier = barrier_to(model);
  cost_ += model.variable_count();
  if (barrier.height < least_barrier) {
    return;
  }
  // The reference tells which edits are in doubt, and does so alike for an edit and its reverse.
  constexpr double doubt = 4;
  const Rating from = rate_on_reference();
  const Rating to = shadow_->rate_after(edit, from);
  if (std::abs(to.log_posterior() - from.log_posterior()) < barrier.height + doubt) {
    try_crossing(model, barrier, from.log_proposals - to.log_proposals, random);
  }
}

}  // namespace primejump
