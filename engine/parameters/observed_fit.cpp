#include "parameters/observed_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>

#include "joint/observations.hpp"
#include "loglinear/support.hpp"
#include "numerics/table_kernels.hpp"
#include "parameters/hidden_draws.hpp"
#include "parameters/maximum_likelihood.hpp"
#include "population/seen_cells.hpp"
#include "prior/cells.hpp"

namespace primejump {
namespace {

constexpr double most_cells = 1U << 18U;
constexpr double most_completions = 1U << 22U;
// Cells visited, over all the rounds of one fit.
constexpr double most_work = 2e9;

/// The EM algorithm, with one sweep of proportional fitting in each round.
class Maximiser {
 public:
  struct Maximum {
    double log_likelihood = 0;
    /// The complete cases, with the others shared out.
    std::vector<double> counts{};
  };

  explicit Maximiser(const Table& table)
      : seen_(table),
        complete_(table.margin(seen_.grid().variables())),
        start_(complete_.size(), 1) {
    const Holes& holes = table.holes();
    for (std::size_t row = 0; row < holes.gappy_counts.size(); ++row) {
      rows_.push_back({.cases = holes.gappy_counts[row],
                       .cells = seen_.cells_of(row_of(holes.gappy_columns, row))});
      completions_ += rows_.back().cells.size();
    }
    if (const Holes barred = seen_table(table).holes(); !barred.impossible.empty()) {
      const Support support(levels_of(table), barred.impossible);
      for (const int cell : support.impossible_cells(seen_.grid().variables())) {
        start_[cell] = 0;
      }
    }
  }

  [[nodiscard]] std::optional<Maximum> maximise(std::span<const VariableSet> generators,
                                                const std::stop_token& stop) const {
    std::vector<std::vector<int>> indexes(generators.size());
    for (std::size_t index = 0; index < generators.size(); ++index) {
      seen_.grid().index_margin(generators[index], indexes[index]);
    }
    const auto round_work =
        static_cast<double>((2 * completions_) + ((2 * generators.size() + 4) * start_.size()));
    const auto rounds = static_cast<int>(std::min(most_work / round_work, 1e6));
    std::vector<double> means = start_;
    double reached = -std::numeric_limits<double>::infinity();
    for (int round = 0; round < rounds && !stop.stop_requested(); ++round) {
      Maximum now = expect(means);
      // Near a boundary the gains fall like 1 / round^2, so this is about what is left to gain.
      const double gain = now.log_likelihood - reached;
      if (gain * (round + 10) < 1e-4 || gain < 1e-15 * std::abs(now.log_likelihood)) {
        return now;
      }
      reached = now.log_likelihood;
      for (const std::vector<int>& index : indexes) {
        match_margin(means, now.counts, index);
      }
    }
    return std::nullopt;
  }

  /// One case in each cell to which the counts give some.
  [[nodiscard]] Table occupied(const Table& table, std::span<const double> counts) const {
    constexpr double least_count = 1e-3;
    CellColumns columns(table.variable_count());
    for (int cell = 0; cell < std::ssize(counts); ++cell) {
      for (int variable = 0; counts[cell] > least_count && variable < table.variable_count();
           ++variable) {
        columns[variable].push_back(static_cast<Table::Level>(seen_.level(cell, variable)));
      }
    }
    std::vector<double> ones(columns.front().size(), 1);
    return {table.variables(), std::move(columns), std::move(ones), Reading(),
            seen_table(table).holes()};
  }

 private:
  [[nodiscard]] Maximum expect(std::span<const double> means) const {
    const double total = std::reduce(means.begin(), means.end());
    Maximum now{.counts = complete_};
    for (std::size_t cell = 0; cell < means.size(); ++cell) {
      now.log_likelihood +=
          complete_[cell] > 0 ? complete_[cell] * std::log(means[cell] / total) : 0;
    }
    for (const auto& [cases, cells] : rows_) {
      double sum = 0;
      std::ranges::for_each(cells, [&](int cell) { sum += means[cell]; });
      now.log_likelihood += cases * std::log(sum / total);
      std::ranges::for_each(
          cells, [&, scale = cases / sum](int cell) { now.counts[cell] += scale * means[cell]; });
    }
    return now;
  }

  static void match_margin(std::span<double> means, std::span<const double> counts,
                           std::span<const int> index) {
    std::vector<double> ratios(index.back() + 1);
    std::vector<double> sums(ratios.size());
    for (std::size_t cell = 0; cell < means.size(); ++cell) {
      ratios[index[cell]] += counts[cell];
      sums[index[cell]] += means[cell];
    }
    divide_or_zero(ratios, sums);
    for (std::size_t cell = 0; cell < means.size(); ++cell) {
      // Subnormal numbers would slow every later round.
      const double mean = means[cell] * ratios[index[cell]];
      means[cell] = mean > 1e-150 ? mean : 0;
    }
  }

  SeenCells seen_;
  std::vector<double> complete_;
  std::vector<double> start_;
  std::vector<CellChoice> rows_;
  std::size_t completions_ = 0;
};

}  // namespace

std::optional<GoodnessOfFit> fit_what_was_seen(const Model& model, const Table& table,
                                               const std::stop_token& stop) {
  const VariableSet all = VariableSet::first(table.variable_count());
  if (table.cell_count(all) > most_cells ||
      Observations::count_completions(table) > most_completions) {
    return std::nullopt;
  }
  const Maximiser maximiser(table);
  const auto own = maximiser.maximise(model.generators(), stop);
  const auto saturated = own ? maximiser.maximise({&all, 1}, stop) : std::nullopt;
  if (!own || !saturated) {
    return std::nullopt;
  }
  // The degrees of freedom, and whether the estimate is finite, are those of the completed table.
  GoodnessOfFit fit = maximise_likelihood(model, maximiser.occupied(table, own->counts), stop).fit;
  fit.deviance =
      fit.df > 0 ? std::max(2 * (saturated->log_likelihood - own->log_likelihood), 0.0) : 0;
  fit.pearson = std::numeric_limits<double>::quiet_NaN();
  fit.p_value = deviance_p_value(fit.deviance, fit.df);
  return fit;
}

}  // namespace primejump
