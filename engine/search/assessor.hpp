#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <primejump/samplers/follower.hpp>

#include "imputation/completion.hpp"
#include "imputation/model_pool.hpp"
#include "joint/joint_model.hpp"
#include "search/findings.hpp"
#include "search/settings.hpp"
#include "supervisor.hpp"

namespace primejump {

/// Owns the scores and the integrals of a run, and turns scored models or draws into findings.
class Assessor {
 public:
  /// All that is passed must outlive this.
  Assessor(const Problem& problem, const SearchOptions& options, const Plan& plan,
           Supervisor& supervisor);

  [[nodiscard]] const CachedScore& fast_score() const { return fast_; }
  /// With the parameters integrated out, whatever the sampler. Where the collapsed sampler imputes,
  /// it is that of one completed table.
  [[nodiscard]] const Target& collapsed_target() const { return collapsed_target_; }
  /// What the sampler runs on.
  [[nodiscard]] const Target& fast_target() const { return fast_target_; }
  [[nodiscard]] const Verifier& verifier() const { return verifier_; }
  /// Null unless some cases are unseen or only partly seen.
  [[nodiscard]] const Table* incomplete_table() const { return incomplete_; }
  [[nodiscard]] bool needs_followers() const { return completion_.has_value(); }
  [[nodiscard]] std::unique_ptr<Follower> make_follower(const Model& start);
  [[nodiscard]] double verification_seconds() const { return verification_seconds_; }

  /// Applies the corrections known so far, and works out the standard errors.
  void assess(Findings& findings);
  /// Verifies integrals until they add at most this standard error, and assesses again.
  void verify(Findings& findings, double standard_error, double budget_share = 1);
  /// A target that has the corrections known so far built in. It lives as long as this.
  [[nodiscard]] Target corrected_target();
  /// Works out the evidence of models that were ranked without it.
  void fill_in_evidence(std::vector<RankedModel>& models);

 private:
  /// The fast grade plus a verifier's corrections as they once stood.
  class CorrectedScore final : public Score {
   public:
    CorrectedScore(const Score& score, const CachedScore& fast, Verifier verifier)
        : score_(&score), fast_(&fast), verifier_(std::move(verifier)), cache_(*this) {}

    [[nodiscard]] const std::vector<std::string>& variable_names() const override {
      return score_->variable_names();
    }
    [[nodiscard]] double log_evidence(const Component& component) const override;
    [[nodiscard]] double cost(const Component& component) const override {
      return score_->cost(component);
    }
    [[nodiscard]] const Ties& ties() const override { return score_->ties(); }
    [[nodiscard]] std::unique_ptr<Probe> make_probe(std::size_t bytes) const override;
    [[nodiscard]] double probe_cost(const Model& model) const override {
      return score_->probe_cost(model);
    }
    [[nodiscard]] const Verifier& verifier() const { return verifier_; }
    [[nodiscard]] const CachedScore& cached() const { return cache_; }

   private:
    const Score* score_;
    const CachedScore* fast_;
    Verifier verifier_;
    CachedScore cache_;
  };

  void reweight(Findings& findings);

  const Table* incomplete_;
  std::optional<Completion> completion_;
  std::shared_ptr<const Score> score_;
  const SearchOptions* options_;
  Supervisor* supervisor_;
  ModelPrior prior_;
  CachedScore fast_;
  Target collapsed_target_;
  std::optional<JointModel> joint_;
  std::optional<CachedScore> joint_score_;
  Target fast_target_;
  ModelPool pool_;
  Verifier verifier_;
  std::deque<CorrectedScore> corrected_;
  double verification_seconds_ = 0;
};

}  // namespace primejump
