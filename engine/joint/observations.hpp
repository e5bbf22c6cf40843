#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <primejump/population/population_options.hpp>
#include <primejump/samplers/random.hpp>
#include <primejump/table/table.hpp>

#include "joint/metric.hpp"

namespace primejump {

/// The prior and the data on the joint table. Given some auxiliary values, the density of the
/// parameters has the Poisson form, the sum over cells of (count * log mean - mean), whatever holes
/// the table has.
class Observations {
 public:
  /// Stands for the log mean of an impossible cell, and absorbs whatever is added to it.
  static constexpr double log_nothing = -1e30;

  /// `prior` has every cell, and is 0 where one is impossible.
  Observations(const Grid& grid, const Table& table, const std::vector<double>& prior,
               SizePrior size_prior);

  /// How many cells the rows with gaps could lie in, between them.
  [[nodiscard]] static double count_completions(const Table& table);

  [[nodiscard]] double case_count() const { return complete_total_ + gappy_total_; }
  [[nodiscard]] std::size_t completion_count() const { return completions_.size(); }
  [[nodiscard]] std::span<const int> unobserved() const { return unobserved_; }
  /// About the posterior counts.
  [[nodiscard]] CellValues typical_counts() const;

  /// Draws the auxiliary values given the cells' log probabilities, which become log means, and
  /// sets the counts. Returns how much it added to the log means of unobserved cells beyond the
  /// others.
  double augment(CellValues& logs, double coldness, CellValues& counts, Random& random) const;

  /// Of the cases that count at this coldness, without any auxiliary value.
  [[nodiscard]] double log_likelihood(const CellValues& log_probabilities, double coldness) const;
  /// The logs need not be normalised.
  [[nodiscard]] double log_unobserved_odds(const CellValues& logs) const;

 private:
  struct GappyRow {
    double count = 0;
    std::size_t first = 0;
    std::size_t size = 0;
  };

  void list_completions(const Table& table, const std::vector<bool>& is_seen);
  [[nodiscard]] std::span<const int> cells_of(const GappyRow& row) const {
    return std::span(completions_).subspan(row.first, row.size);
  }
  [[nodiscard]] double count_at(const GappyRow& row, double coldness) const;
  [[nodiscard]] double log_seen_rate(const CellValues& log_probabilities) const;

  CellValues prior_;
  CellValues complete_;
  double alpha_;
  double complete_total_;
  double gappy_total_ = 0;
  std::vector<GappyRow> gappy_;
  std::vector<int> completions_;
  std::vector<int> unobserved_;
  std::vector<int> seen_;
  std::vector<int> possible_;
  SizePrior size_prior_;
};

}  // namespace primejump
