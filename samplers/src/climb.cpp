#include <primejump/samplers/climb.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>
#include <utility>

#include "route.hpp"

namespace primejump {
namespace {

constexpr std::size_t probe_bytes = std::size_t{1} << 24U;
// A move is fitted unless its estimate says that it loses more than this.
constexpr double slack = 3;
// Strong moves change what the weak ones are worth, so a pass ends at this share of its best gain.
constexpr double least_share = 0.25;
// With more variables than this, a generator is merged with its neighbours only.
constexpr int most_for_every_merge = 12;
constexpr double route_cost = 1;

struct Move {
  enum class Kind {
    /// Adds the set with all its subsets.
    merge,
    /// Removes the set and the terms that contain it.
    cut,
    /// Removes those terms of a generator that have the variable and that nothing else needs.
    detach,
  };

  Kind kind = Kind::merge;
  VariableSet set;
  int variable = 0;

  auto operator<=>(const Move&) const = default;
};

class Climber {
 public:
  Climber(const Target& target, const Model& start, const ClimbOptions& options)
      : target_(target),
        options_(&options),
        walker_(make_walker(target, start)),
        model_(start),
        rating_(walker_->rate()),
        probe_(rates_locally(target) ? nullptr : target.score->score().make_probe(probe_bytes)) {
    if (probe_) {
      spare_ = probe_->sibling();
      probe_->hold(start, nullptr, {});
    }
    set_prices();
  }

  Ascent run() {
    while (can_spend(options_->budget) && (pass(single_moves()) || pass(compound_moves()))) {
    }
    // A probe's last digits depend on its past.
    return {.top = score_model(target_, model_),
            .is_summit = can_spend(options_->budget) && !was_cut_short_,
            .cost = cost_};
  }

 private:
  [[nodiscard]] bool can_spend(double limit) const {
    return cost_ < limit && !options_->stop.stop_requested();
  }
  [[nodiscard]] bool can_estimate() const { return probe_ && probe_->is_holding(); }
  [[nodiscard]] Space space() const { return target_.space->kind(); }

  void set_prices() {
    fit_cost_ =
        can_estimate() ? target_.score->score().probe_cost(model_) : edit_cost(target_, model_);
  }

  [[nodiscard]] std::vector<Move> single_moves() const {
    std::vector<Move> moves;
    moves.reserve(walker_->edit_count());
    for (int edit = 0; edit < walker_->edit_count(); ++edit) {
      moves.push_back({.kind = walker_->removes(edit) ? Move::Kind::cut : Move::Kind::merge,
                       .set = walker_->term(edit)});
    }
    return moves;
  }

  [[nodiscard]] std::vector<Move> compound_moves() const {
    std::set<Move> moves;
    for (const VariableSet& hint : options_->hints) {
      moves.insert({.set = hint});
    }
    const Graph graph = model_.graph();
    const int count = model_.variable_count();
    for (const VariableSet& generator : model_.generators()) {
      if (generator.size() < 2 || generator.size() > most_merged_variables) {
        continue;
      }
      VariableSet partners = VariableSet::first(count <= most_for_every_merge ? count : 0);
      for (const int variable : generator) {
        partners |= graph.neighbours(variable);
        moves.insert({.kind = Move::Kind::detach, .set = generator, .variable = variable});
      }
      for (const int partner : partners - generator) {
        moves.insert({.set = generator.with(partner)});
      }
      for (VariableSet& edge : editable_terms(generator, Space::graphical)) {
        moves.insert({.kind = Move::Kind::cut, .set = std::move(edge)});
      }
    }
    return {moves.begin(), moves.end()};
  }

  void cut(Route& route, const VariableSet& term) const {
    // Each round takes the largest terms that hold it.
    for (bool took = space() == Space::hierarchical; took && !route.is_open(term);) {
      took = false;
      const Model model = walker_->model();
      for (const VariableSet& generator : model.generators()) {
        took = (term.is_subset_of(generator) && route.take(generator)) || took;
      }
    }
    route.take(term);
  }

  /// Nothing if the move leaves the space or changes nothing.
  std::optional<Route> lay(const Move& move) {
    Route route(*walker_, move.kind != Move::Kind::merge);
    bool is_possible = true;
    if (move.kind == Move::Kind::merge) {
      is_possible = route.take(move.set) ||
                    (move.set.size() <= most_merged_variables && target_.space->allows(move.set) &&
                     route.take_missing(editable_terms(move.set, space())));
    } else if (move.kind == Move::Kind::cut) {
      cut(route, move.set);
    } else {
      std::vector<VariableSet> terms = editable_terms(move.set, space());
      std::ranges::reverse(terms);
      for (const VariableSet& term : terms) {
        if (term.contains(move.variable)) {
          route.take(term);
        }
      }
    }
    route.finish();
    cost_ += route_cost * static_cast<double>(route.terms().size() + 1);
    return is_possible && !route.terms().empty() && !tried_.contains(route.key())
               ? std::optional(std::move(route))
               : std::nullopt;
  }

  [[nodiscard]] double gain_of(const Rating& rating) const {
    return rating.log_posterior() - rating_.log_posterior();
  }

  /// Roughly what the route adds to the log posterior.
  double promise(const Route& route) {
    if (can_estimate()) {
      cost_ += (2 + (fit_cost_ / 30)) * std::abs(route.growth());
      if (const auto estimate = probe_->estimate(route.change());
          estimate && std::isfinite(*estimate)) {
        return gain_of(route.rate(rating_, rating_.log_evidence + *estimate));
      }
      if (route.terms().size() > 1 && !route.removes()) {
        // The probe declines merges that are far too large.
        return log_zero;
      }
    }
    const bool is_local = rates_locally(target_) && route.terms().size() == 1;
    cost_ += is_local ? fit_cost_ : target_.score->cost(route.model());
    return gain_of(route.rate(rating_, {}));
  }

  /// Takes the route if it gains.
  bool attempt(const Route& route) {
    tried_.insert(route.key());
    Model model = route.model();
    std::optional<double> log_evidence;
    if (can_estimate()) {
      log_evidence = spare_->hold(model, probe_.get(), route.change());
    } else if (spare_) {
      log_evidence = spare_->hold(model, nullptr, {});
    }
    cost_ += fit_cost_ + (route_cost * model.variable_count());
    const Rating rating = route.rate(rating_, log_evidence);
    if (gain_of(rating) <= score_rounding) {
      return false;
    }
    route.apply();
    model_ = std::move(model);
    rating_ = rating;
    std::swap(probe_, spare_);
    return true;
  }

  /// Whether some of the moves improved the model.
  bool pass(const std::vector<Move>& moves) {
    // Ranking the moves must leave something for making them.
    const double ranking_limit = (cost_ + options_->budget) / 2;
    std::vector<std::pair<double, const Move*>> ranked;
    for (const Move& move : moves) {
      was_cut_short_ = !can_spend(ranking_limit);
      if (was_cut_short_) {
        break;
      }
      const std::optional<Route> route = lay(move);
      if (const double gain = route ? promise(*route) : log_zero; gain > -slack) {
        ranked.emplace_back(-gain, &move);
      }
    }
    std::ranges::sort(ranked);
    bool improved = false;
    double least_gain = -slack;
    for (const auto& [loss, move] : ranked) {
      if (-loss < least_gain || !can_spend(options_->budget)) {
        break;
      }
      const std::optional<Route> route = lay(*move);
      if (route && (!improved || promise(*route) >= least_gain) && attempt(*route)) {
        least_gain = improved ? least_gain : (least_share * -loss) - slack;
        improved = true;
      }
    }
    set_prices();
    return improved;
  }

  Target target_;
  const ClimbOptions* options_;
  std::unique_ptr<Walker> walker_;
  Model model_;
  Rating rating_;
  std::unique_ptr<Probe> probe_;
  std::unique_ptr<Probe> spare_;
  // The models that have been fitted, none of which beats the present one.
  std::unordered_set<std::uint64_t> tried_;
  double fit_cost_ = 0;
  double cost_ = 0;
  bool was_cut_short_ = false;
};

}  // namespace

Ascent climb(const Target& target, const Model& start, const ClimbOptions& options) {
  return Climber(target, start, options).run();
}

}  // namespace primejump
