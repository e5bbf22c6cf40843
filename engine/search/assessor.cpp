#include "search/assessor.hpp"

#include <algorithm>
#include <cstddef>
#include <map>

#include <tbb/parallel_for.h>

#include "imputation/imputing_follower.hpp"
#include "imputation/reference_completion.hpp"
#include "search/hidden_cases.hpp"
#include "search/memory_shares.hpp"
#include "search/verification.hpp"

namespace primejump {
namespace {

// Integrals get this much counted work for each second of the time limit.
constexpr double budget_per_second = 2e5;

const ConjugateScore& conjugate(const Score& score) {
  return dynamic_cast<const ConjugateScore&>(score);
}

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

Assessor::Assessor(const Problem& problem, const SearchOptions& options, const Plan& plan,
                   Supervisor& supervisor)
    : incomplete_(table_with_hidden_cases(*problem.score)),
      completion_(
          incomplete_ != nullptr && plan.sampler == Sampler::collapsed
              ? std::optional(reference_completion(conjugate(*problem.score), options.seed,
                                                   supervisor.stop(Supervisor::Phase::search)))
              : std::nullopt),
      score_(completion_
                 ? conjugate_score(completion_->table(), conjugate(*problem.score).options())
                 : problem.score),
      options_(&options),
      supervisor_(&supervisor),
      prior_(problem.prior.value_or(ModelPrior::usual(plan.space.variable_count()))),
      fast_(*score_, MemoryShares(options.memory).scores),
      collapsed_target_{.space = &plan.space, .prior = &prior_, .score = &fast_},
      fast_target_(collapsed_target_),
      pool_(collapsed_target_),
      verifier_(*score_, options.seed, options.verify,
                plan.sampler == Sampler::joint ? Verifier::Sides::prior : Verifier::Sides::both) {
  if (plan.sampler == Sampler::joint) {
    fast_target_.latent = &joint_.emplace(conjugate(*score_), problem.population.prior);
    fast_target_.score = &joint_score_.emplace(*joint_, MemoryShares(options.memory).scores);
  }
}

std::unique_ptr<Follower> Assessor::make_follower(const Model& start) {
  return completion_ ? std::make_unique<ImputingFollower>(
                           fast_target_, *completion_, pool_, start,
                           MemoryShares(options_->memory).chains / options_->chains / 4)
                     : nullptr;
}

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
  target.score = &corrected_.emplace_back(target.score->score(), *target.score, verifier_).cached();
  return target;
}

void Assessor::fill_in_evidence(std::vector<RankedModel>& models) {
  std::vector<ScoredModel> scored(models.size());
  tbb::parallel_for(std::size_t{0}, models.size(), [&](std::size_t rank) {
    scored[rank] = score_model(collapsed_target_, models[rank].model);
  });
  std::erase_if(scored, [](const ScoredModel& model) { return model.log_evidence == log_zero; });
  if (scored.empty()) {
    return;
  }
  Posterior listed(std::move(scored));
  Verifier verifier(*score_, options_->seed, options_->verify);
  const auto reweight = [&] { listed.reweight(verifier, models.size()); };
  reweight();
  if (options_->verify) {
    verify_leaders(listed, verifier, supervisor_->stop(Supervisor::Phase::verification), reweight);
  }
  std::map<Model, Evidence> found;
  for (const Candidate& candidate : listed.candidates()) {
    found[candidate.scored.model] =
        verifier.evidence(candidate.parts.value_or(Parts()), candidate.fast_log_evidence);
  }
  for (RankedModel& ranked : models) {
    ranked.evidence = found.try_emplace(ranked.model, ranked.evidence).first->second;
  }
}

}  // namespace primejump
