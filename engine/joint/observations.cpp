#include "joint/observations.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <numeric>

#include <boost/container/small_vector.hpp>

#include <primejump/samplers/log_math.hpp>

#include "numerics/multinomial.hpp"
#include "numerics/table_kernels.hpp"
#include "population/seen_cells.hpp"

namespace primejump {
namespace {

using Few = boost::container::small_vector<double, 32>;

CellValues padded(const std::vector<double>& cells) {
  CellValues values((cells.size() + batch_width - 1) / batch_width * batch_width);
  std::ranges::copy(cells, values.begin());
  return values;
}

Few gather(const CellValues& values, std::span<const int> cells) {
  Few few(cells.size());
  std::ranges::transform(cells, few.begin(), [&](int cell) { return values[cell]; });
  return few;
}

double log_sum(const CellValues& logs, std::span<const int> cells) {
  const Few few = gather(logs, cells);
  return log_sum_exp({few.data(), few.size()});
}

/// Adds cases to some cells at random, in proportion to their probabilities.
void scatter(double cases, std::span<const int> cells, const CellValues& log_probabilities,
             CellValues& counts, Random& random) {
  Few weights = gather(log_probabilities, cells);
  exponentiate_scaled({weights.data(), weights.size()});
  draw_multinomial(cases, {weights.data(), weights.size()}, random,
                   [&](std::size_t index, double count) { counts[cells[index]] += count; });
}

}  // namespace

Observations::Observations(const Grid& grid, const Table& table, const std::vector<double>& prior,
                           SizePrior size_prior)
    : prior_(padded(prior)),
      complete_(padded(table.margin(grid.variables()))),
      alpha_(std::reduce(prior.begin(), prior.end())),
      complete_total_(table.total()),
      size_prior_(size_prior) {
  const std::optional<CellPattern>& hidden = table.holes().unobserved;
  std::vector<bool> is_seen(prior.size());
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    const auto has = [&](const auto& setting) {
      return cell / grid.stride(setting.first) % grid.shape()[setting.first] == setting.second;
    };
    if (prior[cell] > 0) {
      possible_.push_back(cell);
      is_seen[cell] = !hidden || !std::ranges::all_of(*hidden, has);
      (is_seen[cell] ? seen_ : unobserved_).push_back(cell);
    }
  }
  list_completions(table, is_seen);
}

double Observations::count_completions(const Table& table) {
  const Holes& holes = table.holes();
  std::vector<double> cells(holes.gappy_counts.size(), 1);
  for (std::size_t variable = 0; variable < holes.gappy_columns.size(); ++variable) {
    const auto levels = static_cast<double>(table.variables()[variable].levels.size());
    std::ranges::transform(cells, holes.gappy_columns[variable], cells.begin(),
                           [=](double count, Table::Level level) {
                             return level == Holes::missing ? count * levels : count;
                           });
  }
  return std::reduce(cells.begin(), cells.end());
}

void Observations::list_completions(const Table& table, const std::vector<bool>& is_seen) {
  const Holes& holes = table.holes();
  const SeenCells seen(table);
  for (std::size_t row = 0; row < holes.gappy_counts.size(); ++row) {
    const std::size_t first = completions_.size();
    std::ranges::copy_if(seen.cells_of(row_of(holes.gappy_columns, row)),
                         std::back_inserter(completions_), [&](int cell) { return is_seen[cell]; });
    gappy_.push_back(
        {.count = holes.gappy_counts[row], .first = first, .size = completions_.size() - first});
    gappy_total_ += holes.gappy_counts[row];
  }
}

CellValues Observations::typical_counts() const {
  CellValues known = prior_;
  std::ranges::transform(known, complete_, known.begin(), std::plus());
  // A few rounds of EM, from a start that is smooth enough to leave no cell stuck near zero.
  constexpr int rounds = 4;
  CellValues counts = known;
  std::ranges::for_each(seen_, [&](int cell) { counts[cell] += gappy_.empty() ? 0 : 0.5; });
  for (int round = 0; round < rounds; ++round) {
    CellValues next = known;
    for (const GappyRow& row : gappy_) {
      const Few shares = gather(counts, cells_of(row));
      const double scale = row.count / std::reduce(shares.begin(), shares.end());
      std::ranges::for_each(cells_of(row), [&](int cell) { next[cell] += scale * counts[cell]; });
    }
    counts = std::move(next);
  }
  return counts;
}

// A power of a sum over cells has no simple augmentation, so heat drops whole cases of these rows.
double Observations::count_at(const GappyRow& row, double coldness) const {
  const double dither = static_cast<double>(&row - gappy_.data() + 1) * std::numbers::phi;
  return std::floor((coldness * row.count) + (0.999 * (dither - std::floor(dither))));
}

double Observations::log_seen_rate(const CellValues& log_probabilities) const {
  return log_add(log_sum(log_probabilities, seen_), std::log(size_prior_.rate));
}

// With the population's size summed out, the density is the product of p^count over the cells,
// divided by (P(seen) + rate)^(cases + shape). Each power of a sum of means in its denominator is a
// mixture over a gamma exposure, and the power in its numerator is that many cases of any cell.
double Observations::augment(CellValues& logs, double coldness, CellValues& counts,
                             Random& random) const {
  counts.resize(prior_.size());
  std::ranges::transform(prior_, complete_, counts.begin(),
                         [=](double prior, double count) { return prior + (coldness * count); });
  double cases = coldness * complete_total_;
  for (const GappyRow& row : gappy_) {
    if (const double count = count_at(row, coldness); count > 0) {
      scatter(count, cells_of(row), logs, counts, random);
      cases += count;
    }
  }
  const auto shift_all = [&](double shift) {
    std::ranges::for_each(logs, [=](double& value) { value += shift; });
  };
  if (unobserved_.empty()) {
    shift_all(random.log_gamma_variate(alpha_ + cases));
    return 0;
  }
  if (size_prior_.shape > 0) {
    scatter(size_prior_.shape, possible_, logs, counts, random);
  }
  const double log_common = random.log_gamma_variate(alpha_ - std::min(size_prior_.shape, 0));
  const double log_sampling =
      random.log_gamma_variate(cases + size_prior_.shape) - log_seen_rate(logs);
  const double log_seen = log_add(log_common, log_sampling + std::log1p(size_prior_.rate));
  const double log_unseen = log_add(log_common, log_sampling + std::log(size_prior_.rate));
  shift_all(log_seen);
  std::ranges::for_each(unobserved_, [&](int cell) { logs[cell] += log_unseen - log_seen; });
  return log_unseen - log_seen;
}

double Observations::log_unobserved_odds(const CellValues& logs) const {
  return log_sum(logs, unobserved_) - log_sum(logs, seen_);
}

double Observations::log_likelihood(const CellValues& log_probabilities, double coldness) const {
  double total = coldness * std::transform_reduce(complete_.begin(), complete_.end(),
                                                  log_probabilities.begin(), 0.0);
  double cases = coldness * complete_total_;
  for (const GappyRow& row : gappy_) {
    if (const double count = count_at(row, coldness); count > 0) {
      total += count * log_sum(log_probabilities, cells_of(row));
      cases += count;
    }
  }
  return unobserved_.empty() ? total : total - (cases * log_seen_rate(log_probabilities));
}

}  // namespace primejump
