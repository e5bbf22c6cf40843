#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/graphs/decomposition.hpp>
#include <primejump/samplers/score.hpp>

namespace primejump {

/// From the most trustworthy down. A model has the grade of its weakest component.
enum class Grade {
  exact,
  verified,
  fast,
  /// Not an evidence but a pseudo-likelihood score.
  pseudo,
};

struct Evidence {
  /// A fast-grade value includes a predicted correction, unless verification was turned off.
  double log_evidence = 0;
  /// The Monte Carlo error of a verified value, or the predicted error of a fast one.
  double log_evidence_se = 0;
  Grade grade = Grade::exact;
  /// The deterministic value that chains run on.
  double fast_log_evidence = 0;
};

struct ComponentEvidence {
  Component component;
  Evidence evidence;
};

struct ModelEvidence {
  Model model;
  Evidence evidence;
  std::vector<ComponentEvidence> components;
  /// With multiplicity; always exact.
  std::vector<ComponentEvidence> separators;
};

/// models[numerator] against models[denominator]. Integrals that they share cancel in its error.
struct BayesFactor {
  std::size_t numerator = 0;
  std::size_t denominator = 0;
  double log_bayes_factor = 0;
  double log_bayes_factor_se = 0;
  /// It can be verified where the two evidences are not.
  Grade grade = Grade::exact;
};

struct Comparison {
  /// In the order given.
  std::vector<ModelEvidence> models;
  /// One for each pair, with numerator < denominator.
  std::vector<BayesFactor> bayes_factors;
  /// Whether a stop request cut the verification short.
  bool interrupted = false;
};

struct CompareOptions {
  bool verify = true;
  std::uint64_t seed = 1;
  /// Verification stops at this standard error on every log evidence, or when its budget is spent.
  double standard_error = 0.008;
  double seconds = 300;
  /// 0 uses every core.
  int threads = 0;
  std::stop_token stop{};
};

/// The evidence of given models. Throws InputError for a model that is too large to score.
[[nodiscard]] Comparison compare(const Score& score, std::span<const Model> models,
                                 const CompareOptions& options = {});

}  // namespace primejump
