#include "population/size_draws.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <tbb/parallel_for.h>
#include <boost/random/poisson_distribution.hpp>

#include <primejump/samplers/log_math.hpp>
#include <primejump/table/gaps.hpp>

#include "joint/observations.hpp"
#include "numerics/table_kernels.hpp"
#include "population/seen_cells.hpp"
#include "prior/cells.hpp"

namespace primejump {
namespace {

constexpr double most_combinations = 64;
constexpr std::size_t draws_per_stream = 512;

/// The log of a Poisson count plus some known cases.
double draw_log_size(double known, double log_mean, Random& random) {
  // Beyond this, the count is its mean to seven digits.
  constexpr double log_huge = 33;
  if (log_mean > log_huge) {
    return log_add(std::log(known), log_mean);
  }
  const double mean = std::max(std::exp(log_mean), 1e-300);
  const auto count = boost::random::poisson_distribution<std::int64_t>(mean)(random);
  return std::log(known + static_cast<double>(count));
}

/// A stratum is a cell of the covariates. Each has one unobserved cell.
class SizeDrawer {
 public:
  SizeDrawer(const Table& table, const SizePrior& prior)
      : seen_(table),
        covariates_(seen_.grid().variables() - lists_of(table)),
        known_(table.margin(covariates_)),
        shape_(count_gaps(table).cases + prior.shape),
        log_rate_(std::log(prior.rate)) {
    seen_.grid().index_margin(covariates_, stratum_of_);
    list_groups(table);
    add_incomplete_cases(table.holes());
  }

  /// With room for the draws.
  [[nodiscard]] std::vector<SizeSeries> series(std::size_t draws) const {
    std::vector<SizeSeries> all = groups_;
    for (SizeSeries& one : all) {
      one.log_sizes.resize(draws);
      one.log_expected.resize(draws);
    }
    return all;
  }

  // The unseen cases are negative binomial: Poisson counts with one gamma exposure.
  void draw(std::span<const double> logs, std::size_t index, std::span<SizeSeries> series,
            Random& random) const {
    std::vector<double> seen_logs(logs.begin(), logs.end());
    std::ranges::for_each(seen_.unobserved(),
                          [&](int cell) { seen_logs[cell] = Observations::log_nothing; });
    const double log_seen = log_add(log_sum_exp(seen_logs), log_rate_);
    const double log_exposure = random.log_gamma_variate(shape_) - log_seen;
    std::vector<double> cases = known_;
    for (const CellChoice& choice : uncertain_) {
      choice.scatter(logs, random,
                     [&](int cell, double count) { cases[stratum_of_[cell]] += count; });
    }
    std::vector<double> log_sizes(cases.size());
    for (std::size_t stratum = 0; stratum < cases.size(); ++stratum) {
      log_sizes[stratum] =
          draw_log_size(cases[stratum], log_exposure + logs[seen_.unobserved()[stratum]], random);
    }
    for (std::size_t group = 0; group < series.size(); ++group) {
      double log_size = log_zero;
      double log_share = log_zero;
      double placed = -series[group].observed;
      for (const int stratum : members_[group]) {
        log_size = log_add(log_size, log_sizes[stratum]);
        log_share = log_add(log_share, logs[seen_.unobserved()[stratum]]);
        placed += cases[stratum];
      }
      series[group].log_sizes[index] = log_size;
      series[group].log_expected[index] =
          log_add(std::log(placed), std::log(shape_) + log_share - log_seen);
    }
  }

 private:
  void add_group(const CellPattern& pattern) {
    SizeSeries& group = groups_.emplace_back(SizeSeries{.group = pattern});
    std::vector<int>& members = members_.emplace_back();
    for (int stratum = 0; stratum < std::ssize(known_); ++stratum) {
      if (std::ranges::all_of(pattern, [&](const auto& setting) {
            return seen_.level(seen_.unobserved()[stratum], setting.first) == setting.second;
          })) {
        members.push_back(stratum);
        group.observed += known_[stratum];
      }
    }
  }

  void list_groups(const Table& table) {
    add_group({});
    for (const int variable : covariates_) {
      for (int level = 0; level < seen_.grid().shape()[variable]; ++level) {
        add_group({{variable, level}});
      }
    }
    if (covariates_.size() < 2 || table.cell_count(covariates_) > most_combinations) {
      return;
    }
    for (const int cell : seen_.unobserved()) {
      CellPattern pattern;
      std::ranges::for_each(covariates_, [&](int one) { pattern[one] = seen_.level(cell, one); });
      add_group(pattern);
    }
  }

  void add_incomplete_cases(const Holes& holes) {
    for (std::size_t index = 0; index < holes.gappy_counts.size(); ++index) {
      const std::vector<Table::Level> row = row_of(holes.gappy_columns, index);
      CellChoice choice{.cases = holes.gappy_counts[index], .cells = seen_.cells_of(row)};
      for (SizeSeries& group : groups_) {
        const bool belongs = std::ranges::all_of(
            group.group, [&](const auto& setting) { return row[setting.first] == setting.second; });
        group.observed += belongs ? choice.cases : 0;
      }
      if (std::ranges::any_of(covariates_, [&](int one) { return row[one] == Holes::missing; })) {
        uncertain_.push_back(std::move(choice));
      } else {
        known_[stratum_of_[choice.cells.front()]] += choice.cases;
      }
    }
  }

  SeenCells seen_;
  VariableSet covariates_;
  // By stratum.
  std::vector<double> known_;
  double shape_;
  double log_rate_;
  std::vector<int> stratum_of_;
  // The cases whose stratum is not known.
  std::vector<CellChoice> uncertain_;
  std::vector<SizeSeries> groups_;
  // The strata of each group.
  std::vector<std::vector<int>> members_;
};

}  // namespace

VariableSet lists_of(const Table& table) {
  return variables_of(table.holes().unobserved.value_or(CellPattern()));
}

std::vector<SizeSeries> draw_sizes(const Table& table, const SizePrior& prior,
                                   std::span<const HiddenDraw> draws, std::uint64_t seed) {
  const SizeDrawer drawer(table, prior);
  std::vector<SizeSeries> series = drawer.series(draws.size());
  tbb::parallel_for(std::size_t{0}, draws.size(), draws_per_stream, [&](std::size_t first) {
    Random random(seed, Purpose::resampling, first);
    for (auto index = first; index < std::min(first + draws_per_stream, draws.size()); ++index) {
      drawer.draw(draws[index].snapshot->values, index, series, random);
    }
  });
  return series;
}

}  // namespace primejump
