#include "search/assessor.hpp"

#include <algorithm>

#include "search/memory_shares.hpp"
#include "search/verification.hpp"

namespace primejump {
namespace {

// Integrals get this much counted work for each second of the time limit.
constexpr double budget_per_second = 2e5;

/// Adds the corrections to what another probe holds. Its estimates are rough enough to do without.
class CorrectedProbe final : public Probe {
 public:
  CorrectedProbe(std::unique_ptr<Probe> fast, const Verifier& verifier)
      : fast_(std::move(fast)), verifier_(&verifier) {}

  [[nodiscard]] std::unique_ptr<Probe> sibling() const override {
    return std::make_unique<CorrectedProbe>(fast_->sibling(), *verifier_);
  }
  std::optional<double> hold(const Model& model, const Probe* neighbour,
                             const Change& change) override {
    const auto* source = dynamic_cast<const CorrectedProbe*>(neighbour);
    const auto fast = fast_->hold(model, source != nullptr ? source->fast_.get() : nullptr, change);
    return fast ? std::optional(*fast + verifier_->correction(model)) : std::nullopt;
  }
  [[nodiscard]] bool is_holding() const override { return fast_->is_holding(); }
  [[nodiscard]] std::optional<double> estimate(const Change& change) const override {
    return fast_->estimate(change);
  }

 private:
  std::unique_ptr<Probe> fast_;
  const Verifier* verifier_;
};

}  // namespace

std::unique_ptr<Probe> Assessor::CorrectedScore::make_probe(std::size_t bytes) const {
  return std::make_unique<CorrectedProbe>(score_->make_probe(bytes), verifier_);
}

double Assessor::CorrectedScore::log_evidence(const Component& component) const {
  const double fast = fast_->log_evidence(component);
  return fast == log_zero ? fast : fast + verifier_.correction(component);
}

Assessor::Assessor(const Problem& problem, const SearchOptions& options, const ModelSpace& space,
                   Supervisor& supervisor)
    : score_(problem.score.get()),
      options_(&options),
      supervisor_(&supervisor),
      prior_(problem.prior.value_or(ModelPrior::usual(space.variable_count()))),
      fast_(*score_, MemoryShares(options.memory).scores),
      fast_target_{.space = &space, .prior = &prior_, .score = &fast_},
      verifier_(*score_, options.seed, options.verify) {}

void Assessor::reweight(Findings& findings) {
  for (const CorrectedScore& corrected : corrected_) {
    if (findings.target.score == &corrected.cached()) {
      findings.folded = &corrected.verifier();
    }
  }
  findings.posterior.reweight(verifier_, options_->listed_models, findings.folded);
}

void Assessor::assess(Findings& findings) {
  reweight(findings);
  const Posterior& posterior = findings.posterior;
  findings.leaders = posterior.leaders(options_->listed_models);
  findings.chain_uncertainty = chain_uncertainty(posterior, findings.leaders);
  findings.uncertainty = findings.chain_uncertainty;
  if (options_->verify) {
    findings.uncertainty =
        combine(findings.uncertainty, integral_uncertainty(posterior, findings.leaders, verifier_));
  }
}

void Assessor::verify(Findings& findings, double standard_error, double budget_share) {
  if (!options_->verify || verifier_.integral_count() == 0) {
    return;
  }
  const double budget = budget_per_second * options_->seconds;
  const double start = supervisor_->seconds_elapsed();
  primejump::verify(findings.posterior, verifier_,
                    {.standard_error = standard_error,
                     .budget = std::min(verifier_.spent() + (budget_share * budget), budget),
                     .stop = supervisor_->stop(Supervisor::Phase::verification)},
                    [&] { reweight(findings); });
  assess(findings);
  verification_seconds_ += supervisor_->seconds_elapsed() - start;
}

Target Assessor::corrected_target() {
  Target target = fast_target_;
  target.score = &corrected_.emplace_back(*score_, fast_, verifier_).cached();
  return target;
}

}  // namespace primejump
