#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/samplers/move.hpp>
#include <primejump/search/search.hpp>

namespace primejump {

struct StepperOptions {
  /// "empty", "dispersed", or a model in either notation.
  std::string start = "empty";
  std::uint64_t seed = 1;
  /// The chain's target is prior * evidence^(1 / temperature).
  double temperature = 1;
  /// If their shares add up to 1, it makes no built-in move.
  std::vector<Move> moves{};
};

/// One plain Metropolis-Hastings chain, stepped by hand on the calling thread. Nothing adapts, and
/// nothing is verified: under the conjugate score, models that are not decomposable have their
/// fast-grade evidence.
class Stepper {
 public:
  /// Keeps what it needs of both. Throws SettingError, also for a table with missing values or
  /// unobserved cells.
  explicit Stepper(const Problem& problem, const StepperOptions& options = {});
  Stepper(const Stepper&) = delete;
  Stepper(Stepper&&) noexcept;
  Stepper& operator=(const Stepper&) = delete;
  Stepper& operator=(Stepper&&) noexcept;
  ~Stepper();

  /// Makes this many proposals, or fewer after a stop request. If users' code throws, the chain is
  /// left at the last model that it accepted.
  void step(std::int64_t count = 1, const std::stop_token& stop = {});
  /// Throws InputError for a model that is outside the space or too large to score.
  void move_to(const Model& model);

  [[nodiscard]] Model model() const;
  /// Quicker than model().contains(term).
  [[nodiscard]] bool contains(const VariableSet& term) const;
  [[nodiscard]] double log_evidence() const;
  /// Up to a constant.
  [[nodiscard]] double log_prior() const;
  [[nodiscard]] double log_posterior() const { return log_evidence() + log_prior(); }

  [[nodiscard]] std::int64_t steps() const;
  /// Of the built-in moves.
  [[nodiscard]] double acceptance_rate() const;
  /// In the order of the options.
  [[nodiscard]] const std::vector<MoveCounts>& move_counts() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace primejump
