#include "search/assessor.hpp"

#include <algorithm>

#include "search/verification.hpp"

namespace primejump {
namespace {

// Integrals get this much counted work for each second of the time limit.
constexpr double budget_per_second = 2e5;

}  // namespace

double Assessor::CorrectedScore::log_evidence(const Component& component) const {
  const double fast = fast_->log_evidence(component);
  return fast == log_zero ? fast : fast + verifier_.correction(component);
}

Assessor::Assessor(const Problem& problem, const SearchOptions& options, const ModelSpace& space,
                   Supervisor& supervisor)
    : score_(problem.score.get()),
      options_(&options),
      supervisor_(&supervisor),
      fast_(*score_),
      fast_target_{.space = &space, .prior = &problem.prior, .score = &fast_},
      verifier_(*score_, options.seed, options.verify) {}

void Assessor::reweight(Findings& findings) {
  findings.posterior.reweight(verifier_, options_->listed_models,
                              findings.target.score == &fast_ ? nullptr : &fast_);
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

void Assessor::verify(Findings& findings, double standard_error) {
  if (!options_->verify || verifier_.integral_count() == 0) {
    return;
  }
  const double start = supervisor_->seconds_elapsed();
  primejump::verify(findings.posterior, verifier_,
                    {.standard_error = standard_error,
                     .budget = budget_per_second * options_->seconds,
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
