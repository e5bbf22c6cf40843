#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include <primejump/parameters/fit.hpp>

#include "parameters/draw_reader.hpp"

namespace primejump {

/// Sets one model's fitted cells beside the observed ones.
class CellFitter {
 public:
  static constexpr double most_listed = 10'000;

  /// It refers to all three. `estimate` is the maximum-likelihood one.
  CellFitter(const Table& table, const ParameterDraws& draws, const ParameterDraws& estimate,
             std::uint64_t seed, std::stop_token stop)
      : table_(&table), draws_(&draws), estimate_(&estimate), seed_(seed), stop_(std::move(stop)) {}

  /// The joint table with its expected counts and residuals, which need no draws.
  [[nodiscard]] FittedMargin expected_table() const;
  [[nodiscard]] FittedMargin joint_table();
  /// With its check. Nothing if one draw of it would take more than this many microseconds.
  [[nodiscard]] std::optional<FittedMargin> margin(const VariableSet& variables, double most_cost);
  /// A generator's margin is Dirichlet, so it needs no draw of the parameters.
  [[nodiscard]] FittedMargin generator(const VariableSet& variables, const Margins& posterior,
                                       double most_work);

 private:
  /// Every cell, with its observed count.
  [[nodiscard]] FittedMargin list_cells(const VariableSet& variables) const;
  [[nodiscard]] FittedMargin list_fullest_cells() const;
  void set_expected(FittedMargin& margin, const DrawReader& reader) const;
  [[nodiscard]] DrawPass next_pass(double most_work);

  const Table* table_;
  const ParameterDraws* draws_;
  const ParameterDraws* estimate_;
  std::uint64_t seed_;
  std::stop_token stop_;
  std::uint64_t passes_ = 0;
};

/// Whether too many cells expect less than one case for the chi-square p-value to hold.
[[nodiscard]] bool is_sparse(const GoodnessOfFit& fit, std::span<const FittedCell> cells);

/// The levels of each cell of a margin, in the margin's order.
[[nodiscard]] std::vector<std::vector<int>> levels_of_cells(const Table& table,
                                                            const VariableSet& variables);

}  // namespace primejump
