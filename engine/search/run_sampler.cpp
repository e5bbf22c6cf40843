#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include <tbb/parallel_for_each.h>

#include <primejump/samplers/ensemble.hpp>
#include <primejump/samplers/explore.hpp>
#include <primejump/table/gaps.hpp>

#include "conditional/automatic_start.hpp"
#include "conditional/guidance.hpp"
#include "search/memory_shares.hpp"
#include "search/pacer.hpp"
#include "search/settings.hpp"
#include "search/strategies.hpp"

namespace primejump {
namespace {

using Phase = Supervisor::Phase;

constexpr std::int64_t first_sweeps = 4;
// No round shorter than both of these is judged.
constexpr std::int64_t least_sweeps = 256;
constexpr std::int64_t least_steps = 40'000;
// The part of the tolerance that the chains must leave to the integrals is sqrt(1 - 0.8^2) = 0.6.
constexpr double chain_share = 0.8;
// A round that must grow more than this is better turned into warm-up for a longer one.
constexpr double most_growth = 4;
// The joint sampler gains little from a longer warm-up, and its draws are dearer than its
// integrals.
constexpr double most_joint_growth = 64;
constexpr double joint_integral_share = 0.3;
// Below this efficiency of the weights, chains switch to the corrected score.
constexpr double least_efficiency = 0.4;
constexpr int most_corrections = 3;
// Of the budget for integrals, for each such switch.
constexpr double calibration_share = 0.1;
// Counted work for each second of the time limit, and the share of it after which a round is
// dropped only if the chains are still climbing.
constexpr double work_per_second = 1.2e6;
constexpr double warmup_share = 0.1;
// Effective draws of a population's size, and of the missing values.
constexpr double needed_size_ess = 2000;
constexpr double needed_gaps_ess = 400;

// Enough draws for the tolerance even after thinning has halved them, within a bound on memory.
std::size_t trace_capacity(const SearchOptions& options, int variable_count) {
  const double wanted = 1.25 / (options.tolerance * options.tolerance);
  // A draw is held about four times over, and its sets are larger beyond 64 variables.
  const double set_bytes = variable_count <= 64 ? 32 : 130 + (variable_count / 10.0);
  const double affordable =
      static_cast<double>(MemoryShares(options.memory).draws) / (4 * set_bytes * variable_count);
  return static_cast<std::size_t>(std::max(
      std::min(std::max(wanted / options.chains, 2000.0), affordable / options.chains), 256.0));
}

std::size_t snapshot_capacity(const SearchOptions& options, const Assessor& assessor) {
  const Table* table = assessor.incomplete_table();
  if (table == nullptr) {
    return 0;
  }
  const double values = assessor.needs_followers()
                            ? count_gaps(*table).missing_values
                            : table->cell_count(VariableSet::first(table->variable_count()));
  // The round before the present one is held too.
  const double affordable = static_cast<double>(MemoryShares(options.memory).draws) / 4 /
                            (sizeof(double) * (values + (4 * table->variable_count())));
  // The tails of a population's size take many draws.
  const double wanted = table->holes().unobserved ? 32768 : 4096;
  return static_cast<std::size_t>(std::max(std::min(wanted, affordable) / options.chains, 16.0));
}

class SamplerRun {
 public:
  SamplerRun(const Model& start, const SearchOptions& options, Assessor& assessor,
             Supervisor& supervisor)
      : options_(&options),
        assessor_(&assessor),
        supervisor_(&supervisor),
        ensemble_(assessor.fast_target(), start,
                  {.chains = options.chains,
                   .seed = options.seed,
                   .disperse = is_dispersed(options),
                   .trace_capacity = trace_capacity(options, start.variable_count()),
                   .snapshots = snapshot_capacity(options, assessor),
                   .cache_bytes = MemoryShares(options.memory).chains,
                   .budget = work_per_second * options.seconds,
                   .moves = options.moves}),
        pacer_(ensemble_, options.chains, supervisor) {}

  Outcome for_steps(std::int64_t steps) {
    const std::int64_t warmup = steps / 4;
    find_modes(warmup * 3 / 4);
    for (std::int64_t sweeps = first_sweeps; ensemble_.steps() < warmup && !stopped();) {
      const std::int64_t left = warmup - ensemble_.steps();
      const std::int64_t length = sweeps * ensemble_.sweep_steps();
      const bool is_last = 3 * length > left;
      pacer_.advance(is_last ? left : length, Progress::Stage::warming_up,
                     steps - ensemble_.steps());
      if (stopped()) {
        break;
      }
      if (is_last && check_weights()) {
        break;
      }
      sweeps *= ensemble_.start_round() ? 1 : 2;
    }
    pacer_.advance(steps - ensemble_.steps(), Progress::Stage::sampling, steps - ensemble_.steps());
    return finish(StopReason::steps);
  }

  Outcome to_tolerance() {
    // The clock has shaped such a run, so it cannot claim to be repeatable.
    const bool took_all_its_time = find_modes(std::nullopt);
    for (std::int64_t sweeps = first_sweeps;;) {
      if (std::optional<Outcome> done = sample_round(sweeps)) {
        done->stop_reason = took_all_its_time ? StopReason::seconds : done->stop_reason;
        return std::move(*done);
      }
    }
  }

 private:
  [[nodiscard]] bool stopped() const { return pacer_.stopped(); }
  [[nodiscard]] bool is_collapsed() const { return assessor_->fast_target().latent == nullptr; }
  /// Whether the posterior of each model is known up to a constant.
  [[nodiscard]] bool has_scores() const { return is_collapsed() && !assessor_->needs_followers(); }
  [[nodiscard]] bool is_late() const {
    return ensemble_.cost() > warmup_share * work_per_second * options_->seconds;
  }

  // Only the first chain starts there, so that the others can still show it to be stuck.
  void start_from_strata() {
    Guidance guidance =
        find_guidance(assessor_->collapsed_target(), *options_, supervisor_->stop(Phase::search));
    if (score_model(assessor_->fast_target(), guidance.start).log_evidence != log_zero) {
      ensemble_.move_chain(0, guidance.start);
    }
    ensemble_.set_guide(std::move(guidance.guide));
  }

  bool find_modes(std::optional<std::int64_t> most_steps) {
    const bool is_conditional = options_->start == "conditional";
    if (is_conditional) {
      start_from_strata();
    }
    const bool disperses = is_dispersed(*options_) && is_collapsed();
    if (disperses) {
      pacer_.build_up(most_steps);
    }
    const bool took_all_its_time = disperses && pacer_.anneal(most_steps);
    if (is_conditional && disperses) {
      ensemble_.move_chain(0, ensemble_.best_models().front().model);
    }
    // Hidden terms are judged beside models that have settled a little.
    std::int64_t settling = first_sweeps * ensemble_.sweep_steps();
    settling = most_steps ? std::min(settling, *most_steps - ensemble_.steps()) : settling;
    pacer_.advance(settling, Progress::Stage::warming_up, 8 * settling);
    if (is_collapsed()) {
      ensemble_.try_hidden_terms(supervisor_->stop(Phase::search));
    } else {
      ensemble_.add_leaps_to_hidden_terms(assessor_->collapsed_target(),
                                          supervisor_->stop(Phase::search));
    }
    if (assessor_->needs_followers()) {
      ensemble_.add_followers([&](const Model& start) { return assessor_->make_follower(start); });
    }
    return took_all_its_time;
  }

  /// Runs a round of at least this many sweeps for as long as it is promising. Unless that ends the
  /// run, it starts the next and sets its sweeps.
  std::optional<Outcome> sample_round(std::int64_t& sweeps) {
    const bool started_late = is_late();
    const double level = ensemble_.worst_best() + ensemble_.spread_of_mode();
    std::int64_t length = sweeps * ensemble_.sweep_steps();
    pacer_.advance(length, started_late ? Progress::Stage::sampling : Progress::Stage::warming_up,
                   4 * length);
    while (!stopped()) {
      sweeps = std::max(ensemble_.round_steps() / ensemble_.sweep_steps(), first_sweeps);
      double growth = started_late && ensemble_.worst_best() < level ? 2 : 0;
      if (sweeps >= least_sweeps && ensemble_.round_steps() >= least_steps) {
        const Round round = ensemble_.round();
        Findings findings = survey(round);
        if (switch_to_corrected(findings) ||
            (shortfall(findings) <= 1 && verify_and_switch(findings))) {
          return std::nullopt;
        }
        if (shortfall(findings) <= 1) {
          return conclude(round, std::move(findings));
        }
        growth = growth_to_finish(findings).value_or(growth);
      } else if (!started_late && is_late() && check_weights()) {
        return std::nullopt;
      }
      if (growth == 0) {
        sweeps *= ensemble_.start_round() ? 1 : 2;
        return std::nullopt;
      }
      length = std::llround((growth - 1) * static_cast<double>(ensemble_.round_steps()));
      pacer_.advance(length, Progress::Stage::sampling, length);
    }
    return finish(StopReason::seconds);
  }

  /// Nothing if the round is not worth extending to the end.
  [[nodiscard]] std::optional<double> growth_to_finish(Findings& findings) {
    if (!findings.agreement || !findings.agreement->is_fair() ||
        shortfall(findings) > (is_collapsed() ? most_growth : most_joint_growth)) {
      return std::nullopt;
    }
    if (is_collapsed()) {
      return std::max(1.1 * shortfall(findings), 1.25);
    }
    assessor_->verify(findings, joint_integral_share * options_->tolerance, calibration_share / 4);
    // A short round's errors are rough, and the largest of them is too large.
    const double needed = shortfall(findings);
    return needed > 2 ? 0.7 * needed : std::max(needed, 1.15);
  }

  /// True if that started a round on the corrected score.
  bool check_weights() {
    if (!options_->verify) {
      return false;
    }
    Findings findings = survey(ensemble_.round());
    return switch_to_corrected(findings);
  }

  bool verify_and_switch(Findings& findings) {
    verify(findings);
    return switch_to_corrected(findings);
  }

  /// The best models around what the round's warm-up found.
  const std::vector<ScoredModel>& weighed_models(const Round& round) {
    if (weighed_round_ != round.warmup_steps) {
      weighed_round_ = round.warmup_steps;
      weighed_ =
          explore(round.target, round.warmup_models,
                  {.leaders = static_cast<std::size_t>(options_->listed_models),
                   .share = 1e-4,
                   .budget = 1e5 + (0.02 * ensemble_.cost()),
                   .most_added = std::max<std::size_t>(
                       options_->listed_models,
                       options_->chains *
                           trace_capacity(*options_, round.target.space->variable_count()) / 2),
                   .stop = supervisor_->stop(Phase::verification)})
              .models;
    }
    return weighed_;
  }

  Posterior weigh(const Round& round) {
    // The round may be from before a change of target.
    std::vector<ScoredModel> best = ensemble_.best_models();
    tbb::parallel_for_each(best, [&](ScoredModel& scored) {
      scored = score_model(round.target, std::move(scored.model));
    });
    std::erase_if(best, [](const ScoredModel& scored) { return scored.log_evidence == log_zero; });
    return {round.traces, weighed_models(round), std::move(best)};
  }

  Findings survey(const Round& round) {
    Findings findings{.target = round.target,
                      .posterior = has_scores() ? weigh(round) : Posterior(round.traces)};
    findings.agreement = measure_agreement(findings.posterior);
    if (const Table* table = assessor_->incomplete_table()) {
      findings.agreement->note_latent_values(
          round.latent_traces, table->holes().unobserved ? needed_size_ess : needed_gaps_ess);
      findings.latent_traces = round.latent_traces;
    }
    assessor_->assess(findings);
    pacer_.note_error(findings.chain_uncertainty.largest_of_terms());
    return findings;
  }

  /// How many times longer the round must be, at a guess. At most 1 if it is long enough.
  [[nodiscard]] double shortfall(const Findings& findings) const {
    const double chains =
        std::pow(findings.chain_uncertainty.largest_of_terms() / options_->tolerance, 2);
    const double all = std::pow(findings.uncertainty.largest_of_terms() / options_->tolerance, 2);
    double room = chain_share * chain_share;
    if (all <= 1) {
      room = 1;
    } else if (!has_scores()) {
      room = std::max(room, 1 - (all - chains));
    }
    const double precision = chains / room;
    const Agreement agreement = findings.agreement.value_or(Agreement());
    return std::max({precision, agreement.shortfall(), agreement.has_enough_draws ? 0.0 : 2.0});
  }

  // Integrals need not be much more precise than the chains managed to be.
  void verify(Findings& findings) {
    pacer_.announce_verification();
    const double chain_error = findings.chain_uncertainty.largest_of_terms();
    const double room = std::pow(options_->tolerance, 2) - std::pow(chain_error, 2);
    assessor_->verify(findings, std::max(std::sqrt(std::max(room, 0.0)), chain_error / 2));
  }

  bool switch_to_corrected(Findings& findings) {
    // Followers score each completed table afresh, which leaves no time for its corrections.
    if (corrections_ == most_corrections || assessor_->needs_followers() ||
        findings.posterior.efficiency() > least_efficiency) {
      return false;
    }
    // A few rough integrals calibrate the predictions that the chains will run on.
    assessor_->verify(findings, 0.05, calibration_share);
    ++corrections_;
    std::vector<ScoredModel> found;
    for (const Candidate& candidate : findings.posterior.candidates()) {
      if (candidate.parts) {
        found.push_back(candidate.scored);
        found.back().log_evidence += candidate.log_weight;
      }
    }
    ensemble_.start_round(assessor_->corrected_target(), std::move(found));
    return true;
  }

  Outcome conclude(const Round& round, Findings findings) {
    StopReason reason = StopReason::tolerance;
    if (findings.uncertainty.largest_of_terms() > options_->tolerance) {
      reason = supervisor_->stop(Phase::verification).stop_requested()
                   ? StopReason::seconds
                   : StopReason::verification_budget;
    }
    return outcome(round, std::move(findings), reason);
  }

  Outcome finish(StopReason reason) {
    const Round round = stopped() ? ensemble_.longest_round() : ensemble_.round();
    Findings findings = survey(round);
    verify(findings);
    return outcome(round, std::move(findings), reason);
  }

  Outcome outcome(const Round& round, Findings findings, StopReason reason) {
    Diagnostics diagnostics{.chains = options_->chains,
                            .steps = ensemble_.steps(),
                            .warmup_steps = round.warmup_steps,
                            .acceptance_rate = round.counts.front().acceptance_rate(),
                            .temperatures = round.ladder,
                            .oversized_models = round.counts.front().oversized,
                            .oversized_share = round.counts.front().oversized_share(),
                            .screened = round.is_screened,
                            .moves = round.move_counts};
    for (std::size_t rung = 0; rung + 1 < round.counts.size(); ++rung) {
      diagnostics.swap_rates.push_back(round.counts[rung].swap_rate());
    }
    std::vector<Improvement> improvements;
    for (const Milestone& milestone :
         has_scores() ? ensemble_.milestones() : std::vector<Milestone>()) {
      improvements.push_back({.seconds = supervisor_->seconds_at(milestone.time),
                              .log_evidence = milestone.log_evidence,
                              .log_posterior = milestone.log_posterior});
    }
    return {.findings = std::move(findings),
            .stop_reason = reason,
            .diagnostics = std::move(diagnostics),
            .search_seconds = pacer_.seconds(),
            .cost = ensemble_.cost(),
            .improvements = std::move(improvements)};
  }

  const SearchOptions* options_;
  Assessor* assessor_;
  Supervisor* supervisor_;
  Ensemble ensemble_;
  Pacer pacer_;
  int corrections_ = 0;
  // The round that they belong to, by the length of its warm-up.
  std::int64_t weighed_round_ = -1;
  std::vector<ScoredModel> weighed_;
};

}  // namespace

Outcome run_sampler(const Model& start, const SearchOptions& options, Assessor& assessor,
                    Supervisor& supervisor) {
  SearchOptions settled = options;
  if (options.start == "auto") {
    const Target& target = assessor.fast_target();
    const bool is_conditional =
        target.latent == nullptr && assessor.incomplete_table() == nullptr &&
        favours_conditional_start(target.score->score(), *target.space, options.conditional);
    settled.start = is_conditional ? "conditional" : "dispersed";
  }
  SamplerRun run(start, settled, assessor, supervisor);
  return options.steps ? run.for_steps(*options.steps) : run.to_tolerance();
}

}  // namespace primejump
