#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <tbb/parallel_for.h>

#include <primejump/samplers/ensemble.hpp>
#include <primejump/samplers/explore.hpp>
#include <primejump/samplers/hidden_terms.hpp>

// How an Ensemble finds the modes of a rugged posterior.

namespace primejump {
namespace {

// Structures form between these temperatures, in units of the evidence that a term brings.
constexpr double hottest = 0.35;
constexpr double coolest = 0.007;
constexpr double tempered = 0.05;
constexpr int cooling_stages = 36;
// The last stages settle on a mode, and then return to the posterior around it.
constexpr std::array last_temperatures{1.0, 0.5, 0.25, 1.0};
constexpr std::size_t most_kept = 32;
// Up to about twenty variables, tempering finds a narrow mode sooner than longer annealings do.
constexpr std::size_t most_tempered_edges = 200;
constexpr int enough_annealings = 4;

// Which penalties suit a table is not known, so they vary between chains and annealings. The prior
// is never tempered, so its own penalty counts towards them.
Moves with_penalties(Moves moves, std::uint64_t draw) {
  constexpr std::array edge_penalties{0.5, 1.0, 0.75, 2.0, 1.0};
  constexpr std::array term_penalties{0.02, 0.04, 0.08};
  moves.edge_penalty = edge_penalties.at(draw % edge_penalties.size()) + moves.log_prior_odds;
  moves.term_penalty = term_penalties.at(draw % term_penalties.size());
  return moves;
}

}  // namespace

double Ensemble::term_strength() const {
  double total = 0;
  for (const Chain& chain : chains_) {
    const Replica& best = chain.best();
    total += (best.rating.log_evidence - start_log_evidence_) /
             std::max(best.walker->choices().included, 1);
  }
  return total / static_cast<double>(chains_.size());
}

double Ensemble::worst_best() const {
  const auto best_of = [](const Chain& chain) { return chain.best().rating.log_posterior(); };
  return best_of(*std::ranges::min_element(chains_, {}, best_of));
}

double Ensemble::spread_of_mode() const {
  return 3 * std::sqrt(chains_.front().best().walker->choices().included + 4.0);
}

bool Ensemble::anneal(std::int64_t steps, const std::stop_token& stop) {
  const Ladder ladder = ladder_;
  const bool descends = annealings_++ == 0;
  const double top = descends ? 1 : std::max(hottest * term_strength(), 1.0);
  const double bottom = std::clamp(coolest * term_strength(), 1.0, top);
  std::vector<double> temperatures;
  temperatures.reserve(cooling_stages + last_temperatures.size());
  for (int stage = 0; stage < cooling_stages; ++stage) {
    temperatures.push_back(top * std::pow(bottom / top, stage / (cooling_stages - 1.0)));
  }
  temperatures.insert(temperatures.end(), last_temperatures.begin(), last_temperatures.end());

  // What was hopeless in one structure may be just what the next one needs.
  Moves moves = tuner_.moves();
  moves.focus = std::make_shared<Focus>();
  for (std::uint64_t draw = annealings_ * chains_.size(); Chain & chain : chains_) {
    chain.kernel().set_moves(
        target_.space->kind() == Space::decomposable ? with_penalties(moves, draw++) : moves);
  }
  for (const double temperature : temperatures) {
    set_ladder({temperature});
    std::ranges::for_each(chains_,
                          [](Chain& chain) { chain.restart_trace(Trace(2, Trace::never)); });
    run(steps / std::ssize(temperatures), stop);
  }

  // A chain that ended on a mode about as good as its best stays there, so that rival modes show
  // up as disagreement.
  const double margin = spread_of_mode();
  for (Chain& chain : chains_) {
    chain.return_to_best(margin);
    modes_.push_back(chain.replica(0).scored());
  }
  modes_.erase(modes_.begin(),
               modes_.end() - static_cast<std::ptrdiff_t>(std::min(modes_.size(), most_kept)));
  least_top_ = tempered * term_strength();
  set_ladder(ladder);
  tune_moves();
  warmup_models_ = best_models();
  restart();
  const bool has_had_enough =
      target_.space->free_edges().size() <= most_tempered_edges && annealings_ >= enough_annealings;
  return !descends && (has_had_enough || are_level(margin));
}

bool Ensemble::are_level(double margin) const {
  return std::ranges::all_of(chains_, [limit = worst_best() + margin](const Chain& chain) {
    return chain.best().rating.log_posterior() < limit;
  });
}

void Ensemble::try_hidden_terms(const std::stop_token& stop) {
  const std::vector<VariableSet> terms = find_hidden_terms(target_, stop);
  const double margin = spread_of_mode();
  std::vector<std::vector<ScoredModel>> met(chains_.size());
  tbb::parallel_for(std::size_t{0}, chains_.size(), [&](std::size_t index) {
    ScoredModel present = chains_[index].replica(0).scored();
    for (const VariableSet& term : terms) {
      auto model = stop.stop_requested() || present.model.contains(term)
                       ? std::nullopt
                       : model_with(*target_.space, present.model, term);
      ScoredModel other = model ? score_model(target_, std::move(*model))
                                : ScoredModel{.model = {}, .log_evidence = log_zero};
      if (other.log_posterior() > present.log_posterior()) {
        std::swap(other, present);
        chains_[index].move_to(present.model);
      }
      if (other.log_posterior() > present.log_posterior() - margin) {
        met[index].push_back(std::move(other));
      }
    }
  });
  std::ranges::for_each(
      met, [&](const auto& models) { modes_.insert(modes_.end(), models.begin(), models.end()); });
  warmup_models_ = best_models();
  restart();
}

void Ensemble::start_from_decomposable(const std::stop_token& stop) {
  const ModelSpace space(Space::decomposable, target_.space->variable_count(),
                         target_.space->constraints());
  if (!space.contains(space.required())) {
    return;
  }
  EnsembleOptions options = options_;
  options.purpose = Purpose::first_search;
  Ensemble search({.space = &space, .prior = target_.prior, .score = target_.score},
                  space.required(), options);
  // Only chains that end far apart get longer, since those that end close should stay dispersed.
  constexpr double far_apart = 20;
  constexpr double budget_share = 0.02;
  search.anneal(4 * search.sweep_steps(), stop);
  for (std::int64_t sweeps = 16;
       search.cost() < budget_share * options_.budget && !stop.stop_requested(); sweeps *= 2) {
    search.anneal(sweeps * search.sweep_steps(), stop);
    if (search.are_level(far_apart * search.spread_of_mode())) {
      break;
    }
  }
  for (std::size_t index = 0; const ScoredModel& found : search.best_models()) {
    move_chain(index++, found.model);
  }
}

void Ensemble::build_up(std::int64_t most_steps, const std::stop_token& stop) {
  if (!is_wide(*target_.space) || rates_locally(target_)) {
    return;
  }
  start_from_decomposable(stop);
  tune_moves();
  const Ladder ladder = ladder_;
  set_ladder({1});
  constexpr double cooling = 1.5;
  Moves moves = tuner_.moves();
  moves.threshold = term_strength();
  for (; moves.threshold > 1 && moves.screens; moves.threshold /= cooling) {
    set_moves(moves);
    run(std::min(2 * sweep_steps(), most_steps - steps()), stop);
    // Fits get dearer as the models grow.
    tune_moves();
    moves.steps_per_rung = tuner_.moves().steps_per_rung;
  }
  set_ladder(ladder);
  // Edits that failed only the threshold say nothing about the posterior.
  tuner_.forget(chains_);
  tune_moves();
  warmup_models_ = best_models();
  restart();
}

}  // namespace primejump
