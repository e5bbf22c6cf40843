#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <primejump/samplers/cached_score.hpp>
#include <primejump/samplers/log_math.hpp>
#include <primejump/samplers/model_prior.hpp>
#include <primejump/samplers/model_space.hpp>
#include <primejump/samplers/random.hpp>

namespace primejump {

class LatentModel;

/// A posterior over the models of a space, up to a constant. What it points to must outlive it.
struct Target {
  const ModelSpace* space = nullptr;
  const ModelPrior* prior = nullptr;
  /// Null leaves the prior alone.
  const CachedScore* score = nullptr;
  /// Set if chains carry values beside the model, which leaves its score incomplete.
  const LatentModel* latent = nullptr;
};

/// Two ratings of one model differ by less than this.
inline constexpr double score_rounding = 5e-3;

struct ScoredModel {
  Model model;
  double log_evidence = 0;
  double log_prior = 0;

  [[nodiscard]] double log_posterior() const { return log_evidence + log_prior; }
};

/// Scores a model of the target's space.
[[nodiscard]] ScoredModel score_model(const Target& target, Model model);

/// Whether an edit is rated from a few scores around it, without decomposing the model.
[[nodiscard]] bool rates_locally(const Target& target);

/// Roughly the microseconds that rating a new neighbour of the model takes.
[[nodiscard]] double edit_cost(const Target& target, const Model& model);

/// Sorts from the most probable down, with ties in a fixed order.
void sort_best_first(std::vector<ScoredModel>& models);

/// What the acceptance rule needs to know about a model.
struct Rating {
  /// log_zero for a model that is outside the space or too large to score.
  double log_evidence = log_zero;
  double log_prior = 0;
  /// The log of the number of proposals that the model offers: its edits, and staying put, which
  /// keeps the chain aperiodic. 0 outside the space.
  double log_proposals = 0;

  [[nodiscard]] double log_posterior() const { return log_evidence + log_prior; }
  [[nodiscard]] bool is_oversized() const { return log_evidence == log_zero && log_proposals > 0; }
};

/// The Metropolis-Hastings log ratio, with the evidence raised to the power `coldness`.
[[nodiscard]] inline double log_acceptance(const Rating& from, const Rating& to, double coldness) {
  return (coldness * (to.log_evidence - from.log_evidence)) + (to.log_prior - from.log_prior) +
         (from.log_proposals - to.log_proposals);
}

/// One edit, or two that are accepted together.
struct NearbyMove {
  int edit = 0;
  std::optional<int> then{};
  /// The probability of proposing the way back over that of the way there.
  double hastings = 1;
};

/// A current model with the moves of its space. Each edit adds or removes one term, and the same
/// term's edit undoes it.
class Walker {
 public:
  Walker(const Walker&) = delete;
  Walker(Walker&&) = delete;
  Walker& operator=(const Walker&) = delete;
  Walker& operator=(Walker&&) = delete;
  virtual ~Walker() = default;

  [[nodiscard]] virtual Model model() const = 0;
  [[nodiscard]] virtual Choices choices() const = 0;
  /// Identifies the model within its space: the xor of the hashes of the choices that it took.
  [[nodiscard]] std::uint64_t key() const { return key_; }
  [[nodiscard]] std::uint64_t key_after(int edit) const { return key_ ^ edit_keys_[edit]; }

  [[nodiscard]] int edit_count() const { return static_cast<int>(edit_keys_.size()); }
  /// For an interaction.
  [[nodiscard]] virtual bool contains(const VariableSet& term) const = 0;
  [[nodiscard]] virtual std::optional<int> find_edit(const VariableSet& term) const = 0;
  [[nodiscard]] virtual VariableSet term(int edit) const = 0;
  [[nodiscard]] virtual bool removes(int edit) const = 0;
  /// In a graph space that includes the cliques around the edge.
  [[nodiscard]] virtual Change change(int edit) const = 0;
  /// How many terms that is, between decomposable models.
  [[nodiscard]] virtual double term_count(int /*edit*/) const { return 1; }
  /// Whether the edit stays inside the space.
  [[nodiscard]] virtual bool allows(int edit) const = 0;
  /// Applies an allowed edit, which may renumber the edits, and returns the one that undoes it.
  virtual int apply(int edit) = 0;

  /// Moves to another model of the space.
  virtual void reset(const Model& model) = 0;
  /// Moves to the model of another walker of the same space.
  virtual void assign(const Walker& other) = 0;

  /// A move within the neighbourhood of a random variable, if the space has such moves and the
  /// draw gives one.
  [[nodiscard]] virtual std::optional<NearbyMove> propose_nearby(Random& /*random*/) const {
    return {};
  }

  /// The model is scored unless its log evidence is given.
  [[nodiscard]] Rating rate(std::optional<double> log_evidence = {}) const;
  /// Rates the model that the edit leads to, given the current one's rating, and stays put. It is
  /// scored unless its log evidence is given.
  [[nodiscard]] virtual Rating rate_after(int edit, const Rating& current,
                                          std::optional<double> log_evidence);
  [[nodiscard]] Rating rate_after(int edit, const Rating& current) {
    return rate_after(edit, current, {});
  }
  [[nodiscard]] Model model_after(int edit);

 protected:
  explicit Walker(const Target& target) : target_(target) {}

  [[nodiscard]] const Target& target() const { return target_; }
  void set_key(std::uint64_t key) { key_ = key; }
  void set_edit_keys(std::span<const std::uint64_t> keys) { edit_keys_ = keys; }

 private:
  Target target_;
  std::uint64_t key_ = 0;
  std::span<const std::uint64_t> edit_keys_;
};

/// A walker that has yet to be given a model.
[[nodiscard]] std::unique_ptr<Walker> make_walker(const Target& target);

/// A walker at `start`, which must be in the target's space.
[[nodiscard]] std::unique_ptr<Walker> make_walker(const Target& target, const Model& start);

}  // namespace primejump
