#pragma once

#include <cstdint>
#include <optional>

#include <primejump/samplers/guide.hpp>

#include "route.hpp"

// The two kinds of proposal that can be screened. Each leaves its walker as it was, until apply().

namespace primejump {

class EditProposal {
 public:
  /// The edit must be allowed.
  EditProposal(Walker& walker, int edit) : walker_(&walker), edit_(edit) {}

  [[nodiscard]] std::uint64_t key() const { return walker_->key_after(edit_); }
  /// How many more choices the proposed model takes.
  [[nodiscard]] int growth() const { return walker_->removes(edit_) ? -1 : 1; }
  [[nodiscard]] Change change() const { return walker_->change(edit_); }
  [[nodiscard]] Model model() const { return walker_->model_after(edit_); }
  [[nodiscard]] Rating rate(const Rating& current, std::optional<double> log_evidence) const {
    return walker_->rate_after(edit_, current, log_evidence);
  }
  /// What to add to log_acceptance().
  [[nodiscard]] static double log_hastings(const Rating& /*from*/, const Rating& /*to*/) {
    return 0;
  }
  void apply() const { walker_->apply(edit_); }

 private:
  Walker* walker_;
  int edit_;
};

/// Merges a set into one term, with all the sub-terms that it lacks; or splits it, and with it a
/// random part of the sub-terms that nothing else needs. Where the highest term is all that the
/// data support, the models on the way there by single edits are too poor to pass through.
class MergeProposal : public Route {
 public:
  /// Nothing if the draw leaves the space or changes nothing.
  [[nodiscard]] static std::optional<MergeProposal> draw(Walker& walker, Space space,
                                                         const VariableSet& set, const Guide& guide,
                                                         Random& random);

  [[nodiscard]] double log_hastings(const Rating& from, const Rating& to) const;

 private:
  using Route::Route;

  // The probability that a split takes this route, in whichever direction this one goes.
  double log_split_probability_ = 0;
};

}  // namespace primejump
