#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "search/posterior.hpp"

namespace primejump {

/// The posterior odds of terms that are almost always in or almost always out, where the weights
/// of the models met say little or nothing. It compares the best models with and without the term.
class RareSide {
 public:
  /// `budget` is the work that each term may take, in the units of Score::cost. All that is passed
  /// must outlive this.
  RareSide(const Posterior& posterior, const Target& target, double budget, std::stop_token stop);

  struct Finding {
    /// The log of the rare side's mass over the common side's, under the target.
    double log_odds = 0;
    /// The best model of the rare side, if it was written out.
    std::optional<ScoredModel> model{};
  };

  /// Nothing if no model on the rare side could be found. Safe to call from several threads.
  [[nodiscard]] std::optional<Finding> find(const VariableSet& term, bool rare_side_has_it) const;

 private:
  /// The best candidates on one side, best first.
  [[nodiscard]] std::vector<const ScoredModel*> met(const VariableSet& term, bool has_it,
                                                    std::size_t most) const;
  [[nodiscard]] std::vector<ScoredModel> search(const VariableSet& term, bool has_it) const;
  void rate_edits_of_best();
  [[nodiscard]] std::optional<Finding> by_one_edit(const VariableSet& term, bool has_it) const;

  const Posterior* posterior_;
  Target target_;
  double budget_;
  std::stop_token stop_;
  // By the number of the term: the candidates that have it, in order.
  std::vector<std::vector<int>> holders_;
  // Whether each term gets a search of its own, and how many models that may rescore.
  bool searches_;
  std::size_t most_seeds_;
  // Otherwise what the edits of the best model do to its log posterior, by the hash of the term.
  struct Edit {
    std::uint64_t key = 0;
    double change = 0;
    bool removes = false;
  };
  std::vector<Edit> edits_;
};

}  // namespace primejump
