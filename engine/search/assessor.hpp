#pragma once

#include <deque>
#include <vector>

#include "search/findings.hpp"
#include "supervisor.hpp"

namespace primejump {

/// Owns the scores and the integrals of a run, and turns scored models or draws into findings.
class Assessor {
 public:
  /// All that is passed must outlive this.
  Assessor(const Problem& problem, const SearchOptions& options, const ModelSpace& space,
           Supervisor& supervisor);

  [[nodiscard]] const CachedScore& fast_score() const { return fast_; }
  [[nodiscard]] const Target& fast_target() const { return fast_target_; }
  [[nodiscard]] const Verifier& verifier() const { return verifier_; }
  [[nodiscard]] double verification_seconds() const { return verification_seconds_; }

  /// Applies the corrections known so far, and works out the standard errors.
  void assess(Findings& findings);
  /// Verifies integrals until they add at most this standard error, and assesses again.
  void verify(Findings& findings, double standard_error, double budget_share = 1);
  /// A target that has the corrections known so far built in. It lives as long as this.
  [[nodiscard]] Target corrected_target();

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

  const Score* score_;
  const SearchOptions* options_;
  Supervisor* supervisor_;
  ModelPrior prior_;
  CachedScore fast_;
  Target fast_target_;
  Verifier verifier_;
  std::deque<CorrectedScore> corrected_;
  double verification_seconds_ = 0;
};

}  // namespace primejump
