#pragma once

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "loglinear/fitter.hpp"

namespace primejump {

/// Predicts from one fit what adding or removing some terms would do: by the score test for terms
/// that are added, and by Wald's for terms that are removed. For one thread at a time.
class Screen {
 public:
  /// `alpha` is the weight of a uniform prior table, whose constant it then allows for.
  explicit Screen(std::shared_ptr<SaturatedCache> cache, std::optional<double> alpha = {})
      : cache_(std::move(cache)), alpha_(alpha) {}

  /// The change in the fast grade of log I, or with `alpha` of the log evidence. Nothing where
  /// rounding swamps it. The design must have all the terms' variables, and stay hierarchical.
  [[nodiscard]] std::optional<double> change(const Design& design, const Fit& fit,
                                             std::span<const VariableSet> terms, bool removing);

  /// After a change: the parameters that it predicts for the changed design. Valid until the next
  /// call.
  [[nodiscard]] Fitter::Guess guess(const Design& design, const Fit& fit, const Design& changed);

 private:
  void list_parameters(std::span<const VariableSet> terms);
  [[nodiscard]] std::span<double> batch(std::size_t first, std::size_t rows);
  void fill_new_products(Moments& moments, double total);
  void add_batch_products(std::size_t rows, double sign);
  [[nodiscard]] std::optional<double> solve();
  [[nodiscard]] std::optional<double> score_test(const Design& design, const Fit& fit,
                                                 std::span<const VariableSet> terms);
  [[nodiscard]] std::optional<double> wald_test(const Design& design, const Fit& fit);
  [[nodiscard]] double excess_over_quadratic(const Design& design, const Fit& fit,
                                             const VariableSet& term);
  [[nodiscard]] double offset(const VariableSet& term);

  std::shared_ptr<SaturatedCache> cache_;
  std::optional<double> alpha_;
  std::unordered_map<VariableSet, double> offsets_;

  // The parameters that change, and after them any products of two that are not among them.
  KeyIndex index_;
  std::vector<Pattern> patterns_;
  std::vector<double> means_;
  // By parameter that changes.
  std::vector<std::uint64_t> keys_;
  std::vector<double> residuals_;
  std::vector<double> solution_;
  std::vector<double> matrix_;
  // The inverse factor times each one's column of the information, or of the identity.
  AlignedVector<double> batches_;
  bool is_close_ = false;
  std::vector<int> product_numbers_;
  std::vector<double> cells_;
  std::vector<double> guess_;
};

}  // namespace primejump
