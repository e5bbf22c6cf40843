#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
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
/// classes that differ by a renaming of variables whose prior is uniform. With any score but the
/// conjugate one, every evidence is exact.
///
/// A large prior constant is measured by a link to a neighbour, its base. Links form trees, within
/// which the error of the root cancels, whether that is measured or only predicted. A large
/// integral that is not measured is predicted from the nearest one that is.
class Verifier {
 public:
  /// Errors with lower numbers than this can affect any number of integrals.
  static constexpr int shared_errors = 2 * Prediction::shared_count;

  /// A sampler that carries the parameters rests on no posterior constant.
  enum class Sides { both, prior };

  /// The score must outlive this. Unless `corrects`, predictions only serve as error bars.
  Verifier(const Score& score, std::uint64_t seed, bool corrects, Sides sides = Sides::both);

  /// The components that a model has under the score.
  [[nodiscard]] std::vector<Component> components_of(const Model& model) const;
  /// The parts of each list of components, which must be small enough to score.
  [[nodiscard]] std::vector<Parts> enrol(std::span<const std::vector<Component>> lists);

  /// What to add to a fast-grade log evidence.
  [[nodiscard]] double correction(const Parts& parts) const;
  /// The same for any component. Safe to call from several threads.
  [[nodiscard]] double correction(const Component& component) const;
  [[nodiscard]] double correction(const Model& model) const;
  [[nodiscard]] Errors errors(const Parts& parts) const;
  /// Those of the log Bayes factor of one model against another.
  [[nodiscard]] Errors errors(const Parts& numerator, const Parts& denominator) const;
  /// The standard error that predictions cause in a log evidence, or in a log Bayes factor.
  [[nodiscard]] double predicted_error(const Parts& parts, const Parts& denominator = {}) const;
  /// How far the parts that are not measured could plausibly be out, beside those that are.
  /// Predictions have heavy tails.
  [[nodiscard]] double worst_error(const Parts& parts) const;
  /// The parts, and every integral that they are linked through.
  [[nodiscard]] Parts lineage(const Parts& parts) const;
  /// Of the evidence itself, so `fast` for whatever is linked to a predicted root.
  [[nodiscard]] Grade grade(const Parts& parts) const;
  /// Whether the evidence rests on no prediction, or else is linked so that its Bayes factor
  /// against the leader rests on none.
  [[nodiscard]] bool is_verified_beside(const Parts& parts, const Parts& leader) const;
  [[nodiscard]] Evidence evidence(const Parts& parts, double fast_log_evidence) const;

  [[nodiscard]] int integral_count() const { return static_cast<int>(integrals_.size()); }
  [[nodiscard]] int error_count() const { return integral_count() + shared_errors; }
  /// Of the integrals that are measured, directly or by a link.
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
  static constexpr int none = -1;

  struct Estimate {
    /// The whole value, with those errors that are not its origin's own.
    Prediction prediction{};
    /// The integral that it was linked to or predicted from.
    int origin = none;
    /// The standard error of its difference from that.
    double doubt = 0;
  };

  struct Integral {
    Side side = Side::posterior;
    Component component{};
    std::uint64_t key = 0;
    Symptoms symptoms{};
    Effort effort{};
    /// What its batches are relative to, and by how many terms it differs.
    int base = none;
    int link_length = 0;
    /// Whether others may be linked to it even while it is only predicted.
    bool is_root = false;
    /// Whether a measured link ends at it.
    bool is_base = false;
    /// All batches so far, pooled.
    Residual pooled{};
    int batches = 0;
    Estimate current{};

    [[nodiscard]] bool is_measured() const;
    [[nodiscard]] bool can_improve() const;
    [[nodiscard]] std::int64_t next_draws() const;
    [[nodiscard]] double cost_of(std::int64_t draws) const;
    [[nodiscard]] double next_cost() const;
    void pool(const Residual& batch);
  };

  /// What the predictions for one side rest on.
  struct Predictor {
    Calibration small;
    Calibration large;
    /// Large integrals that are measured or are bases.
    std::vector<int> references{};
  };

  [[nodiscard]] Integrand integrand(const Integral& integral) const;
  void describe(Integral& integral) const;
  void add_components(std::span<const Component* const> components);
  /// The integrals whose predictions the parts rest on, sorted.
  [[nodiscard]] Parts predicted_among(const Parts& parts) const;

  void plan_links(std::span<const double> effects);
  [[nodiscard]] std::vector<int> choose(std::span<const double> effects, Aim aim,
                                        double budget) const;
  [[nodiscard]] std::optional<Residual> measure(const Integral& integral, std::int64_t draws,
                                                Random& random, const std::stop_token& stop) const;

  void recalibrate();
  void calibrate(Side side);
  [[nodiscard]] int nearest(const Symptoms& symptoms, std::span<const int> references) const;
  [[nodiscard]] Estimate predict(const Symptoms& symptoms, Side side) const;
  [[nodiscard]] Estimate estimate(const Integral& integral) const;
  [[nodiscard]] const Predictor& predictor(Side side) const {
    return predictors_.at(static_cast<std::size_t>(side));
  }

  const ConjugateScore* score_;
  // Of a model without integrals.
  Grade closed_grade_;
  std::uint64_t seed_;
  bool corrects_;
  Sides sides_;
  std::vector<Integral> integrals_;
  std::map<Component, Parts> components_;
  std::map<CanonicalForm, int> classes_;
  // The large integrals, in the order in which they became roots or were first worked on.
  std::vector<int> landmarks_;
  // By side.
  std::vector<Predictor> predictors_;
  double spent_ = 0;
};

}  // namespace primejump
