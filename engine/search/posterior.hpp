#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <primejump/samplers/trace.hpp>

#include "evidence/verifier.hpp"
#include "search/term_index.hpp"

namespace primejump {

struct Candidate {
  /// Under the target that was sampled or enumerated.
  ScoredModel scored;
  /// Its log probability under that target.
  double log_mass = log_zero;
  /// Whether that comes from its score, and not from its own visits.
  bool is_weighed = false;
  int visits = 0;

  /// Set once the model matters enough to be corrected.
  std::optional<Parts> parts{};
  double fast_log_evidence = scored.log_evidence;
  /// The corrected log evidence minus the target's.
  double log_weight = 0;
  double probability = 0;

  [[nodiscard]] double log_score() const { return scored.log_posterior() + log_weight; }
};

/// An estimate of a posterior, as weighted models.
class Posterior {
 public:
  /// From every model of the space.
  explicit Posterior(std::vector<ScoredModel> models);
  /// From chains. The `weighed` models share the visits that they got between them in proportion
  /// to their scores, which removes most of the noise, and no bias comes in as long as they were
  /// chosen without looking at the traces. `others` can be listed even if they were never drawn.
  Posterior(std::span<const Trace> traces, std::vector<ScoredModel> weighed,
            std::vector<ScoredModel> others);
  /// From the visits alone, for chains that know no model's whole score. The log of a model's
  /// share of the visits stands in for its log posterior.
  explicit Posterior(std::span<const Trace> traces);

  /// Applies the verifier's present corrections to the models that matter, which include at least
  /// the `leaders` best. `folded` has any corrections that the target's score includes.
  void reweight(Verifier& verifier, std::size_t leaders, const Verifier* folded = nullptr);

  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
  /// Indices of candidates, by chain. Empty after an enumeration.
  [[nodiscard]] const std::vector<std::vector<int>>& draws() const { return draws_; }
  [[nodiscard]] bool has_scores() const { return has_scores_; }
  /// Its models are the candidates.
  [[nodiscard]] const TermIndex& terms() const { return terms_; }
  /// By the number of the term.
  [[nodiscard]] const std::vector<double>& inclusion() const { return inclusion_; }
  /// The indices of the corrected candidates with the best scores, best first.
  [[nodiscard]] std::vector<int> leaders(std::size_t count) const;
  /// The log of the mean weight under the target.
  [[nodiscard]] double log_mean_weight() const { return log_mean_weight_; }
  /// The share of the target's draws that reweighting leaves in effect.
  [[nodiscard]] double efficiency() const;

 private:
  void count_visits(std::span<const Trace> traces, std::vector<ScoredModel> weighed,
                    std::vector<ScoredModel> others);
  void finish();
  void normalise();
  void admit(std::span<const int> newcomers, Verifier& verifier, const Verifier* folded);

  // From the best score under the target down.
  std::vector<Candidate> candidates_;
  std::vector<std::vector<int>> draws_;
  TermIndex terms_;
  std::vector<double> inclusion_;
  double log_mean_weight_ = 0;
  bool has_scores_ = true;
};

}  // namespace primejump
