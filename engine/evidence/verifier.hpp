#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <stop_token>
#include <utility>
#include <vector>

#include <primejump/evidence/evidence.hpp>
#include <primejump/graphs/canonical.hpp>

#include "evidence/calibration.hpp"
#include "evidence/conjugate.hpp"
#include "evidence/residual.hpp"

namespace primejump {

/// The integrals that a model's evidence rests on, with multiplicity.
using Parts = std::vector<int>;

/// Independent unit errors, by number, each with its effect on some quantity. A number can repeat.
using Errors = std::vector<std::pair<int, double>>;

[[nodiscard]] double standard_error(Errors errors);

/// Holds what is known of the fast grade's error: a Monte Carlo estimate for the integrals that it
/// was asked to refine, and a prediction for all others. Prior constants are shared within
/// isomorphism classes. With any score but the conjugate one, every evidence is exact.
class Verifier {
 public:
  /// The score must outlive this. Unless `corrects`, predictions only serve as error bars.
  Verifier(const Score& score, std::uint64_t seed, bool corrects);

  /// The parts of each list of components, which must be small enough to score.
  [[nodiscard]] std::vector<Parts> enrol(std::span<const std::vector<Component>> lists);

  /// What to add to a fast-grade log evidence.
  [[nodiscard]] double correction(const Parts& parts) const;
  /// The same for any component. Safe to call from several threads.
  [[nodiscard]] double correction(const Component& component) const;
  [[nodiscard]] Errors errors(const Parts& parts) const;
  /// The standard error that is due to the parts that are not verified.
  [[nodiscard]] double predicted_error(Parts parts) const;
  /// How far those parts could plausibly be out. Predictions have heavy tails.
  [[nodiscard]] double worst_error(const Parts& parts) const;
  [[nodiscard]] Grade grade(const Parts& parts) const;
  [[nodiscard]] Evidence evidence(const Parts& parts, double fast_log_evidence) const;

  [[nodiscard]] int integral_count() const { return static_cast<int>(integrals_.size()); }
  [[nodiscard]] int error_count() const { return integral_count() + shared_errors; }
  [[nodiscard]] int verified_count() const;
  /// The work done so far, in the units of Score::cost.
  [[nodiscard]] double spent() const { return spent_; }

  enum class Aim {
    /// Cut the variance of a quantity on which each integral has the given effect.
    precision,
    /// Verify, however roughly, the unverified integrals that have most of the given effects.
    coverage,
  };

  /// One round of integration, in parallel, that keeps spent() within `budget`. False if there was
  /// nothing worth doing that it could afford, or after a stop request.
  bool refine(std::span<const double> effects, Aim aim, double budget, const std::stop_token& stop);

 private:
  static constexpr int shared_errors = 2;

  struct Integral {
    Side side = Side::posterior;
    Component component{};
    std::uint64_t key = 0;
    Symptoms symptoms{};
    Effort effort{};
    /// All batches so far, pooled.
    Residual pooled{};
    int batches = 0;
    /// The estimate if it is verified, otherwise the prediction.
    Prediction current{};

    [[nodiscard]] bool is_verified() const;
    [[nodiscard]] bool can_improve() const;
    [[nodiscard]] std::int64_t next_draws() const;
    [[nodiscard]] double next_cost() const;
    void pool(const Residual& batch);
  };

  [[nodiscard]] Integrand integrand(const Integral& integral) const;
  void describe(Integral& integral) const;
  void add_components(std::span<const Component* const> components);
  [[nodiscard]] std::vector<int> choose(std::span<const double> effects, Aim aim,
                                        double budget) const;
  void recalibrate();
  void update(Integral& integral) const;
  [[nodiscard]] const Calibration& calibration(Side side) const {
    return side == Side::prior ? prior_calibration_ : posterior_calibration_;
  }

  const ConjugateScore* score_;
  // Of a model without integrals.
  Grade closed_grade_;
  std::uint64_t seed_;
  bool corrects_;
  std::vector<Integral> integrals_;
  // The posterior and the prior integral of each component.
  std::map<Component, std::array<int, 2>> components_;
  std::map<CanonicalForm, int> classes_;
  Calibration posterior_calibration_;
  Calibration prior_calibration_;
  double spent_ = 0;
};

}  // namespace primejump
