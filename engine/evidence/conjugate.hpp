#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <primejump/evidence/conjugate_score.hpp>

#include "evidence/margin_sums.hpp"
#include "evidence/prior_counts.hpp"
#include "evidence/symptoms.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

/// The two constants whose ratio is a component's evidence.
enum class Side { posterior, prior };

class ConjugateScore final : public Score {
 public:
  /// A component that is not saturated can have this many parameters, or else lack this many of its
  /// cover's and have up to the second number.
  static constexpr int most_parameters = 1500;
  static constexpr int most_listed_parameters = 30'000;

  ConjugateScore(Table table, const ConjugateOptions& options);
  ConjugateScore(const ConjugateScore&) = delete;
  ConjugateScore(ConjugateScore&&) = delete;
  ConjugateScore& operator=(const ConjugateScore&) = delete;
  ConjugateScore& operator=(ConjugateScore&&) = delete;
  ~ConjugateScore() override;

  [[nodiscard]] const std::vector<std::string>& variable_names() const override {
    return sums_.names();
  }
  [[nodiscard]] double log_evidence(const Component& component) const override;
  [[nodiscard]] const Ties& ties() const override;
  [[nodiscard]] double cost(const Component& component) const override;
  [[nodiscard]] std::unique_ptr<Probe> make_probe(std::size_t bytes) const override;
  [[nodiscard]] double probe_cost(const Model& model) const override;

  /// log I of the prior in the fast grade, or infinity for a component that is too large to score.
  /// With impossible cells, the integral is over the identified parameters.
  [[nodiscard]] double log_prior_constant(const Component& component) const;

  [[nodiscard]] const Table& table() const { return sums_.table(); }
  [[nodiscard]] const ConjugateOptions& options() const { return options_; }
  [[nodiscard]] double alpha() const { return prior_.alpha(); }
  [[nodiscard]] const PriorCounts& prior() const { return prior_; }
  [[nodiscard]] int max_cells() const { return options_.max_cells; }
  /// Whether every component is within the limits.
  [[nodiscard]] bool can_score(const Model& model) const;
  [[nodiscard]] const Margins& margins(Side side) const {
    return side == Side::prior ? prior_.margins() : posterior_;
  }
  /// Of a component that can be scored and is not saturated. Safe to call from several threads.
  [[nodiscard]] Symptoms symptoms(const Component& component, Side side) const;

 private:
  struct Workspaces;
  struct Ways;

  [[nodiscard]] double saturated_log_evidence(const VariableSet& variables) const;
  /// Lists the component's terms, and finds the ways to fit them.
  [[nodiscard]] Ways lay_out(const Component& component, Design& design) const;
  /// log I in the fast grade, or nothing if none of the ways gives it.
  [[nodiscard]] std::optional<double> log_constant(const Design& design, const Ways& ways,
                                                   Side side) const;

  MarginSums sums_;
  PriorCounts prior_;
  ConjugateOptions options_;
  double log_normaliser_;
  Margins posterior_;
  std::unique_ptr<Workspaces> workspaces_;
};

/// The sentence that gives a score's limits on a component, if it is the conjugate one.
[[nodiscard]] std::string describe_size_limit(const Score& score);

}  // namespace primejump
