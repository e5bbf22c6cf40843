#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <primejump/evidence/evidence.hpp>
#include <primejump/graphs/model.hpp>
#include <primejump/parameters/parameter_table.hpp>
#include <primejump/population/hidden_cases.hpp>
#include <primejump/population/population.hpp>
#include <primejump/prior/prior_used.hpp>
#include <primejump/samplers/move.hpp>
#include <primejump/samplers/space.hpp>
#include <primejump/sensitivity/sensitivity.hpp>

namespace primejump {

enum class Sampler { automatic, collapsed, joint, enumerate };

enum class StopReason {
  /// The chains agree and the standard errors are within the tolerance.
  tolerance,
  /// Every model was scored.
  enumerated,
  steps,
  seconds,
  /// The chains met the tolerance, but the integrals could not within their budget.
  verification_budget,
  interrupted,
};

/// What a term's indicator did in the chains.
enum class Mixing {
  varies,
  /// Required or forbidden.
  fixed,
  /// The same in every draw of every chain, which leaves R-hat and ESS undefined.
  constant,
  chains_disagree,
  /// There were no chains.
  enumerated,
};

struct RankedModel {
  Model model;
  double probability = 0;
  double probability_se = 0;
  Evidence evidence{};
};

/// The support for one edge or higher term. Standard errors cover the chains and the integrals.
struct Inclusion {
  VariableSet variables;
  /// Its prior probability in the space that was searched.
  std::optional<double> prior{};
  /// 0 unless the prior probability had to be simulated.
  double prior_se = 0;
  double probability = 0;
  double probability_se = 0;
  /// The part of it that is due to the chains.
  double chain_se = 0;
  /// Posterior over prior odds. Finite even where the probability rounds to 0 or 1.
  std::optional<double> log_bayes_factor{};
  /// Why there is no Bayes factor, or why it is only rough. Otherwise empty.
  std::string bayes_factor_note{};
  Mixing mixing = Mixing::varies;
  std::optional<double> rhat{};
  std::optional<double> ess{};
};

struct Draw {
  Model model;
  /// Fast-grade log evidence plus log prior weight: the chains' target.
  double log_posterior = 0;
  /// Weighting the draws by its exponential gives the verified posterior.
  double log_weight = 0;
};

struct Diagnostics {
  /// The worst over the log posterior and the indicators that vary. R-hat can be infinite.
  std::optional<double> max_rhat{};
  std::optional<double> min_ess{};
  /// Over all inclusion probabilities.
  double max_se = 0;
  double max_chain_se = 0;
  int chains = 0;
  /// Proposals per chain, over all its temperatures; `steps` includes `warmup_steps`.
  std::int64_t steps = 0;
  std::int64_t warmup_steps = 0;
  /// The share of proposals accepted at temperature 1.
  double acceptance_rate = 0;
  std::vector<double> temperatures{};
  /// Between neighbouring temperatures.
  std::vector<double> swap_rates{};
  /// The models weighed by their scores and not by visits: all of them after an enumeration.
  std::int64_t models_weighed = 0;
  /// Proposals at temperature 1, or enumerated models, that were too large to score, and their
  /// share of all that stayed in the space.
  std::int64_t oversized_models = 0;
  double oversized_share = 0;
  /// Whether proposals were screened by delayed acceptance.
  bool screened = false;
  std::int64_t integrals_verified = 0;
  /// The search's counted work, in rough microseconds.
  double work = 0;
  /// Of SearchOptions::moves, at temperature 1 after warm-up, over all chains.
  std::vector<MoveCounts> moves{};
};

/// A moment at which the chains reached a model better than any before.
struct Improvement {
  double seconds = 0;
  /// As the chains scored it: fast-grade, unless they had switched to the corrected score.
  double log_evidence = 0;
  double log_posterior = 0;
};

struct Timing {
  double seconds = 0;
  /// The parts of it spent in chains or enumeration, on integrals, and on parameters.
  double search_seconds = 0;
  double verification_seconds = 0;
  double averaging_seconds = 0;
  /// In order of time. Empty after an enumeration.
  std::vector<Improvement> improvements{};
};

struct Result {
  std::vector<std::string> variable_names;
  Space space = Space::graphical;
  /// The one that ran: never `automatic`.
  Sampler sampler = Sampler::collapsed;

  bool converged = false;
  StopReason stop_reason = StopReason::tolerance;
  /// Whether to trust the answer, in a sentence or two.
  std::string verdict;
  std::vector<std::string> warnings;
  /// The posterior probability of the models whose evidence is only fast-grade.
  double unverified_probability = 0;

  /// From the most probable down; never empty.
  std::vector<RankedModel> models;
  double unlisted_probability = 0;
  /// Every pair of variables, in dictionary order.
  std::vector<Inclusion> edges;
  /// The interactions of three or more variables that were seen, from the most probable down.
  std::vector<Inclusion> terms;
  /// The terms whose inclusion probability exceeds one half. It can lie outside the space.
  Model median_model;

  /// Thinned draws after warm-up, by chain. After an enumeration, independent draws in one chain.
  std::vector<std::vector<Draw>> draws;
  /// Whether any draw has a weight.
  bool reweighted = false;

  /// Set if the table has missing values or unobserved cells. Models then have no log evidence.
  std::optional<HiddenCases> hidden;
  /// Set if it has unobserved cells, unless the run was too short.
  std::optional<Population> population;

  /// Averaged over the models. Set by average_parameters(), which Analysis::search() calls.
  std::optional<ParameterTable> parameters;

  /// Set by an Analysis with the conjugate score.
  std::optional<PriorUsed> prior;
  /// Set if the search was repeated with other values of alpha.
  std::optional<Sensitivity> sensitivity;

  Diagnostics diagnostics;
  /// The only part that differs between two runs with one seed.
  Timing timing;

  /// Throws InputError for an unknown name.
  [[nodiscard]] const Inclusion& edge(std::string_view first, std::string_view second) const;
  /// The answer, as text that fits on one screen.
  [[nodiscard]] std::string summary() const;
};

}  // namespace primejump
