#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <primejump/samplers/walker.hpp>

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

/// Adds a term of three variables with all the edges that it lacks, or removes it with a random
/// subset of them. Where the three-way term is all that the data support, the models on the way
/// there by single edits are too poor to pass through.
class TriangleProposal {
 public:
  /// Nothing if the draw leaves the space or changes nothing.
  [[nodiscard]] static std::optional<TriangleProposal> draw(Walker& walker, Space space,
                                                            const VariableSet& triangle,
                                                            Random& random);

  [[nodiscard]] std::uint64_t key() const { return key_; }
  [[nodiscard]] int growth() const {
    return (change_.removes ? -1 : 1) * static_cast<int>(route_.size());
  }
  [[nodiscard]] const Change& change() const { return change_; }
  [[nodiscard]] Model model() const;
  [[nodiscard]] Rating rate(const Rating& current, std::optional<double> log_evidence) const;
  [[nodiscard]] double log_hastings(const Rating& from, const Rating& to) const;
  void apply() const;

 private:
  explicit TriangleProposal(Walker& walker) : walker_(&walker) {}

  bool take(const VariableSet& term);
  void go_back() const;

  Walker* walker_;
  // The terms to edit, in order.
  std::vector<VariableSet> route_;
  Change change_;
  std::uint64_t key_ = 0;
};

}  // namespace primejump
