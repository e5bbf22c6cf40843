#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>

#include <tbb/parallel_for_each.h>

#include <primejump/samplers/ensemble.hpp>
#include <primejump/samplers/explore.hpp>

#include "search/memory_shares.hpp"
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
// Below this efficiency of the weights, chains switch to the corrected score.
constexpr double least_efficiency = 0.4;
constexpr int most_corrections = 3;
// Counted work for each second of the time limit, and the share of it after which a round is
// dropped only if the chains are still climbing.
constexpr double work_per_second = 1.2e6;
constexpr double warmup_share = 0.1;
// Of the time for the search.
constexpr double annealing_share = 0.85;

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

class SamplerRun {
 public:
  SamplerRun(const Model& start, const SearchOptions& options, Assessor& assessor,
             Supervisor& supervisor)
      : options_(&options),
        assessor_(&assessor),
        supervisor_(&supervisor),
        stop_(supervisor.stop(Phase::search)),
        ensemble_(assessor.fast_target(), start,
                  {.chains = options.chains,
                   .seed = options.seed,
                   .disperse = options.start == "dispersed",
                   .trace_capacity = trace_capacity(options, start.variable_count()),
                   .cache_bytes = MemoryShares(options.memory).chains,
                   .budget = work_per_second * options.seconds}) {}

  Outcome for_steps(std::int64_t steps) {
    const std::int64_t warmup = steps / 4;
    anneal(warmup * 3 / 4);
    for (std::int64_t sweeps = first_sweeps; ensemble_.steps() < warmup && !stopped();) {
      const std::int64_t left = warmup - ensemble_.steps();
      const std::int64_t length = sweeps * ensemble_.sweep_steps();
      const bool is_last = 3 * length > left;
      advance(is_last ? left : length, Progress::Stage::warming_up, steps - ensemble_.steps());
      if (stopped()) {
        break;
      }
      if (is_last && options_->verify) {
        Findings findings = survey(ensemble_.round(), false);
        if (switch_to_corrected(findings)) {
          break;
        }
      }
      sweeps *= ensemble_.start_round() ? 1 : 2;
    }
    advance(steps - ensemble_.steps(), Progress::Stage::sampling, steps - ensemble_.steps());
    return finish(StopReason::steps);
  }

  Outcome to_tolerance() {
    std::int64_t sweeps = first_sweeps;
    std::int64_t extension = 0;
    const bool took_all_its_time = anneal(std::nullopt);
    double level = 0;
    while (true) {
      const std::int64_t length = extension > 0 ? extension : sweeps * ensemble_.sweep_steps();
      level = extension > 0 ? level : ensemble_.worst_best();
      const bool is_late = ensemble_.cost() > warmup_share * work_per_second * options_->seconds;
      advance(length, extension > 0 ? Progress::Stage::sampling : Progress::Stage::warming_up,
              extension > 0 ? length : 4 * length);
      if (stopped()) {
        return finish(StopReason::seconds);
      }
      sweeps = ensemble_.round_steps() / ensemble_.sweep_steps();
      const bool must_keep = is_late && ensemble_.worst_best() < level + ensemble_.spread_of_mode();
      extension = must_keep ? ensemble_.round_steps() : 0;
      if (sweeps < least_sweeps || ensemble_.round_steps() < least_steps) {
        sweeps =
            must_keep ? sweeps : std::max(sweeps, first_sweeps) * (ensemble_.start_round() ? 1 : 2);
        continue;
      }
      const Round round = ensemble_.round();
      Findings findings = survey(round, true);
      if (switch_to_corrected(findings)) {
        extension = 0;
        continue;
      }
      double growth = shortfall(findings);
      if (growth <= 1) {
        verify(findings);
        if (switch_to_corrected(findings)) {
          extension = 0;
          continue;
        }
        growth = shortfall(findings);
      }
      if (growth <= 1) {
        // The clock has shaped such a run, so it cannot claim to be repeatable.
        return took_all_its_time ? outcome(round, std::move(findings), StopReason::seconds)
                                 : conclude(round, std::move(findings));
      }
      if (findings.agreement.value_or(Agreement()).is_fair() && growth <= most_growth) {
        extension = std::llround(static_cast<double>(ensemble_.round_steps()) *
                                 std::max((1.1 * growth) - 1, 0.25));
      } else if (!must_keep) {
        ensemble_.start_round();
        sweeps *= 2;
      }
    }
  }

 private:
  [[nodiscard]] bool stopped() const { return stop_.stop_requested(); }

  /// Anneals for longer and longer until the chains are level, within `most_steps` or else within
  /// a share of the time. True if the time ran out.
  bool anneal(std::optional<std::int64_t> most_steps) {
    if (options_->start == "dispersed") {
      const double start = supervisor_->seconds_elapsed();
      ensemble_.build_up(most_steps.value_or(std::numeric_limits<std::int64_t>::max()), stop_);
      note_time(start, ensemble_.steps());
    }
    const double deadline = annealing_share * supervisor_->deadline(Phase::search);
    std::int64_t length = 2 * first_sweeps * ensemble_.sweep_steps();
    for (bool is_last = !ensemble_.should_anneal(); !is_last && !stopped(); length *= 2) {
      const double start = supervisor_->seconds_elapsed();
      const double room = most_steps ? static_cast<double>(*most_steps - ensemble_.steps())
                                     : (deadline - start) / std::max(seconds_per_step_, 1e-12);
      // The last takes all that is left, rather than leave too little for a longer one.
      is_last = room < 3 * static_cast<double>(length);
      length = is_last ? std::max<std::int64_t>(std::llround(room), 0) : length;
      publish(Progress::Stage::warming_up, 4 * length);
      const bool are_level = ensemble_.anneal(length, stop_);
      note_time(start, length);
      if (are_level || is_last) {
        return is_last && !most_steps;
      }
    }
    return false;
  }

  void publish(Progress::Stage stage, std::int64_t steps_left) {
    supervisor_->publish({.stage = stage,
                          .seconds_left = seconds_per_step_ * static_cast<double>(steps_left),
                          .steps = ensemble_.steps() * options_->chains,
                          .largest_se = largest_error_});
  }

  void note_time(double start, std::int64_t steps) {
    const double seconds = supervisor_->seconds_elapsed() - start;
    search_seconds_ += seconds;
    seconds_per_step_ = seconds / static_cast<double>(std::max<std::int64_t>(steps, 1));
  }

  void advance(std::int64_t steps, Progress::Stage stage, std::int64_t steps_left) {
    // Pieces only serve the progress report; whole scans keep them from changing the chains.
    constexpr std::int64_t pieces = 16;
    const std::int64_t scan = ensemble_.scan_steps();
    const std::int64_t piece = seconds_per_step_ * static_cast<double>(steps) > 2
                                   ? ((steps / pieces / scan) + 1) * scan
                                   : steps;
    ensemble_.expect(steps);
    for (std::int64_t done = 0; done < steps && !stopped(); done += piece) {
      const std::int64_t length = std::min(piece, steps - done);
      publish(stage, steps_left - done);
      const double start = supervisor_->seconds_elapsed();
      ensemble_.run(length, stop_);
      note_time(start, length);
    }
  }

  /// The best models around what the round's warm-up found.
  const std::vector<ScoredModel>& weighed_models(const Round& round) {
    if (weighed_round_ != round.warmup_steps) {
      weighed_round_ = round.warmup_steps;
      weighed_ = explore(round.target, round.warmup_models,
                         {.leaders = static_cast<std::size_t>(options_->listed_models),
                          .share = 1e-4,
                          .budget = 1e5 + (0.02 * ensemble_.cost()),
                          .stop = supervisor_->stop(Phase::verification)})
                     .models;
    }
    return weighed_;
  }

  Findings survey(const Round& round, bool weigh) {
    // The round may be from before a change of target.
    std::vector<ScoredModel> best = ensemble_.best_models();
    tbb::parallel_for_each(best, [&](ScoredModel& scored) {
      scored = score_model(round.target, std::move(scored.model));
    });
    std::erase_if(best, [](const ScoredModel& scored) { return scored.log_evidence == log_zero; });
    Findings findings{.target = round.target,
                      .posterior = Posterior(
                          round.traces, weigh ? weighed_models(round) : std::vector<ScoredModel>(),
                          std::move(best))};
    findings.agreement = measure_agreement(findings.posterior);
    assessor_->assess(findings);
    largest_error_ = findings.chain_uncertainty.largest_of_terms();
    return findings;
  }

  /// How many times longer the round must be, at a guess. At most 1 if it is long enough.
  [[nodiscard]] double shortfall(const Findings& findings) const {
    const double share =
        findings.uncertainty.largest_of_terms() <= options_->tolerance ? 1 : chain_share;
    const double precision =
        std::pow(findings.chain_uncertainty.largest_of_terms() / (share * options_->tolerance), 2);
    const Agreement agreement = findings.agreement.value_or(Agreement());
    return std::max({precision, agreement.shortfall(), agreement.has_enough_draws ? 0.0 : 2.0});
  }

  // Integrals need not be much more precise than the chains managed to be.
  void verify(Findings& findings) {
    supervisor_->publish({.stage = Progress::Stage::verifying,
                          .seconds_left = 1,
                          .steps = ensemble_.steps() * options_->chains,
                          .largest_se = largest_error_});
    const double chain_error = findings.chain_uncertainty.largest_of_terms();
    const double room = std::pow(options_->tolerance, 2) - std::pow(chain_error, 2);
    assessor_->verify(findings, std::max(std::sqrt(std::max(room, 0.0)), chain_error / 2));
  }

  bool switch_to_corrected(Findings& findings) {
    if (corrections_ == most_corrections || findings.posterior.efficiency() > least_efficiency) {
      return false;
    }
    // A few rough integrals calibrate the predictions that the chains will run on.
    assessor_->verify(findings, 0.05);
    ++corrections_;
    ensemble_.start_round(assessor_->corrected_target());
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
    Findings findings = survey(round, true);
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
                            .screened = round.is_screened};
    for (std::size_t rung = 0; rung + 1 < round.counts.size(); ++rung) {
      diagnostics.swap_rates.push_back(round.counts[rung].swap_rate());
    }
    std::vector<Improvement> improvements;
    for (const Milestone& milestone : ensemble_.milestones()) {
      improvements.push_back({.seconds = supervisor_->seconds_at(milestone.time),
                              .log_evidence = milestone.log_evidence,
                              .log_posterior = milestone.log_posterior});
    }
    return {.findings = std::move(findings),
            .stop_reason = reason,
            .diagnostics = std::move(diagnostics),
            .search_seconds = search_seconds_,
            .cost = ensemble_.cost(),
            .improvements = std::move(improvements)};
  }

  const SearchOptions* options_;
  Assessor* assessor_;
  Supervisor* supervisor_;
  std::stop_token stop_;
  Ensemble ensemble_;
  int corrections_ = 0;
  // The round that they belong to, by the length of its warm-up.
  std::int64_t weighed_round_ = -1;
  std::vector<ScoredModel> weighed_;
  double search_seconds_ = 0;
  double seconds_per_step_ = 0;
  std::optional<double> largest_error_;
};

}  // namespace

Outcome run_sampler(const Model& start, const SearchOptions& options, Assessor& assessor,
                    Supervisor& supervisor) {
  SamplerRun run(start, options, assessor, supervisor);
  return options.steps ? run.for_steps(*options.steps) : run.to_tolerance();
}

}  // namespace primejump
