#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <primejump/samplers/latent.hpp>

#include "evidence/conjugate.hpp"
#include "joint/observations.hpp"

namespace primejump {

/// The posterior of the models and their parameters together. As a Score it is the part that
/// depends on the model alone: one over the prior's constant, unless impossible cells leave
/// that to the jumps.
class JointModel final : public Score, public LatentModel {
 public:
  /// The score must outlive this, and its table must fit.
  explicit JointModel(const ConjugateScore& score, SizePrior size_prior = {});

  /// Why the table is too large, as a clause, or nothing if it fits.
  [[nodiscard]] static std::optional<std::string> obstacle(const ConjugateScore& score);
  /// The sentence that gives the limits on a model.
  [[nodiscard]] static std::string describe_size_limit();

  [[nodiscard]] const std::vector<std::string>& variable_names() const override {
    return score_->variable_names();
  }
  [[nodiscard]] double log_evidence(const Component& component) const override {
    return score_->ties().empty() ? -score_->log_prior_constant(component) : 0;
  }
  [[nodiscard]] const Ties& ties() const override { return score_->ties(); }

  [[nodiscard]] std::unique_ptr<Latent> make_latent(std::size_t bytes) const override;
  [[nodiscard]] Traits traits() const override;

  [[nodiscard]] const Observations& observations() const { return observations_; }
  [[nodiscard]] const Metric& metric() const { return metric_; }

 private:
  const ConjugateScore* score_;
  Grid grid_;
  Observations observations_;
  Metric metric_;
};

}  // namespace primejump
